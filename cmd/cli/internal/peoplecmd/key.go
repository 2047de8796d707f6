package peoplecmd

import (
	"claimset/cmd/cli/internal/command"
	"claimset/cmd/internal/app/people"
	"claimset/git-claimset/lab"
)

// KeyAdd is git claimset key add.
var KeyAdd = &command.Verb{
	Name: "key add", Access: command.Writes, Without: []string{"supersedes", "allow-secrets"},
	Summary: "bind an SSH key to yourself, so that nobody else can write as you",
	Help: `From then on everything in your name is signed, and is refused without your
signature. Nothing can be relayed for you. A further key is added with one that
you have; add a second as a spare, since a lost key cannot be replaced without one.

Signing uses ssh-keygen, so the key may be in ssh-agent or on a hardware token.
In another clone, repeat the command to say where the key's file is.`,
	Example: `git claimset key add ~/.ssh/id_ed25519.pub
git claimset key add`,
	Args: []command.Arg{{Name: "FILE", Help: "the public or private key; by default git's user.signingKey", Optional: true}},
	Declare: func(*command.Flags) command.Action {
		return func(c *command.Call) error { return c.Wrote(people.AddKey(c.Session(), c.Arg(0))) }
	},
}

// KeyRemove is git claimset key remove.
var KeyRemove = &command.Verb{
	Name: "key remove", Access: command.Writes, Without: []string{"supersedes", "allow-secrets"},
	Summary: "stop using one of your keys",
	Help: `The removal is signed with any of your keys, and what the key signed before stays
valid. To replace a key, add the new one and then remove the old.`,
	Example: `git claimset key remove ~/.ssh/id_rsa.pub`,
	Args:    []command.Arg{{Name: "KEY", Help: "its file, its fingerprint or the ID that key list shows; not needed if you have only one", Optional: true}},
	Declare: func(*command.Flags) command.Action {
		return func(c *command.Call) error { return c.Wrote(people.RemoveKey(c.Session(), c.Arg(0))) }
	},
}

// KeyList is git claimset key list.
var KeyList = &command.Verb{
	Name: "key list", Access: command.Inspects,
	Summary: "list the keys, and what shows whose they are",
	Help: `Anyone who can push can bind the first key of an actor who has none. So each key
is looked up in the file that git's gpg.ssh.allowedSignersFile names.`,
	Example: `git claimset key list`,
	Declare: func(*command.Flags) command.Action {
		return func(c *command.Call) error {
			keys, err := people.Keys(c.Session())
			if err != nil {
				return err
			}
			c.Print(keys, func() {
				for _, key := range keys {
					c.Linef("%s", key)
					c.Linef("  %s", key.Basis)
				}
			})
			if len(keys) == 0 {
				c.Say(lab.Info, "nobody has a key, so anyone who can push can write in any name; git claimset key add binds yours")
			} else {
				c.Say(lab.Info, "a signature shows that the key was used, and an agent that can use a person's key can sign")
			}
			return nil
		}
	},
}

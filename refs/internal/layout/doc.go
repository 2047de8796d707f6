// Package layout names the branches, refs, folders and files in which studies are kept (§3).
package layout

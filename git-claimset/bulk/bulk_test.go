package bulk

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"testing"
)

func TestChunksCoverEveryByte(t *testing.T) {
	for _, size := range []int{1, hugePage - 1, 3*hugePage + 1} {
		data, read := make([]byte, size), Make[byte](size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(data)
		if err := ReadFull(bytes.NewReader(data), read); err != nil || !bytes.Equal(read, data) {
			t.Errorf("reading %d bytes gives others, or %v", size, err)
		}
		if err := ReadFull(bytes.NewReader(data[1:]), read); !errors.Is(err, io.EOF) {
			t.Errorf("reading %d bytes of a shorter file gives %v", size, err)
		}
		if Concat(Text(data), "end") != string(data)+"end" {
			t.Errorf("joining %d bytes gives others", size)
		}
	}
}

package sieve

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/grundybook/grundybook/internal/atomicfile"
)

// A checkpoint holds the values and nothing of the method that found them, so
// any engine on any machine can go on from it. Numbers are little-endian:
//
//	magic      "grundybook checkpoint\n"
//	version    uint32, 1
//	game       uint32 length, then the game's name
//	width      uint32, bytes a value: 1, 2 or 4
//	heaps      uint64
//	values     heaps × width bytes
//	checksum   SHA-256 of all the above; the last field in every version
const (
	magic   = "grundybook checkpoint\n"
	version = 1
)

// saveEvery is the least time between two saves during one computation.
var saveEvery = time.Second

// Checkpoint ties the table to the file at path. If the file exists, the
// table takes its values; if not, it is created. From then on [Table.Extend]
// saves about once a second, and when interrupted; call [Table.Save] when the
// work is over. A file that is damaged, or is not this game's checkpoint, is
// refused and left alone. An empty path unties the table.
func (t *Table) Checkpoint(path string) error {
	t.checkpoint = ""
	if path == "" {
		return nil
	}
	stored, err := load(path, t.game)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		t.saved = -1
	case err != nil:
		return err
	default:
		t.saved = stored.Len()
		if stored.Len() > t.Len() {
			t.values = stored
		}
	}
	t.checkpoint, t.due = path, time.Now().Add(saveEvery)
	if err = t.Save(); err != nil {
		t.checkpoint = ""
	}
	return err
}

// Save brings the table's checkpoint up to date, if it has one.
func (t *Table) Save() error {
	if t.checkpoint == "" || t.saved >= t.Len() {
		return nil
	}
	start := time.Now()
	if err := atomicfile.Write(t.checkpoint, encode(t.game, t.values)); err != nil {
		return fmt.Errorf("cannot save the checkpoint: %w", err)
	}
	// Saving takes at most a tenth of the time, however long the table.
	t.saved, t.due = t.Len(), time.Now().Add(max(saveEvery, 9*time.Since(start)))
	return nil
}

func (t *Table) saveIfDue() error {
	if t.checkpoint == "" || time.Now().Before(t.due) {
		return nil
	}
	return t.Save()
}

func encode(game string, v Values) []byte {
	le := binary.LittleEndian
	b := append(make([]byte, 0, 128+len(game)+v.Len()*v.Width()), magic...)
	b = le.AppendUint32(b, version)
	b = append(le.AppendUint32(b, uint32(len(game))), game...)
	b = le.AppendUint32(b, uint32(v.Width()))
	b = le.AppendUint64(b, uint64(v.Len()))
	b = append(b, v.U8...)
	b, _ = binary.Append(b, le, v.U16) // only a type of no fixed size is an error
	b, _ = binary.Append(b, le, v.U32)
	sum := sha256.Sum256(b)
	return append(b, sum[:]...)
}

var (
	errForeign = errors.New("is not a grundybook checkpoint")
	errDamaged = errors.New("is a damaged checkpoint")
)

// load reads the checkpoint of game at path.
func load(path, game string) (Values, error) {
	refuse := func(why error) (Values, error) {
		return Values{}, fmt.Errorf("%s %w; it was left alone", path, why)
	}
	info, err := os.Stat(path)
	if err != nil {
		return Values{}, err
	}
	if !info.Mode().IsRegular() {
		return refuse(errForeign)
	}
	f, err := os.Open(path)
	if err != nil {
		return Values{}, err
	}
	defer func() { _ = f.Close() }() // it is only read
	// Look at the start first, so that a huge file of another kind is not read.
	head := make([]byte, len(magic))
	if _, err := f.ReadAt(head, 0); err != nil && err != io.EOF {
		return Values{}, err
	}
	if string(head) != magic {
		return refuse(errForeign)
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(f, data); err != nil {
		return Values{}, fmt.Errorf("%s: %w", path, err)
	}
	v, err := decode(data, game)
	if err != nil {
		return refuse(err)
	}
	return v, nil
}

func decode(data []byte, game string) (Values, error) {
	le := binary.LittleEndian
	if !bytes.HasPrefix(data, []byte(magic)) {
		return Values{}, errForeign
	}
	end := len(data) - sha256.Size
	if end < len(magic)+8 || sha256.Sum256(data[:end]) != [sha256.Size]byte(data[end:]) {
		return Values{}, errDamaged
	}
	b := data[len(magic):end]
	if got := le.Uint32(b); got != version {
		return Values{}, fmt.Errorf("is a checkpoint of version %d, and this release reads version %d", got, version)
	}
	size, b := uint64(le.Uint32(b[4:])), b[8:]
	if size+12 > uint64(len(b)) {
		return Values{}, errDamaged
	}
	if got := string(b[:size]); got != game {
		return Values{}, fmt.Errorf("is a checkpoint of the game %q, not of %q", shorten(got), shorten(game))
	}
	width, heaps, b := uint64(le.Uint32(b[size:])), le.Uint64(b[size+4:]), b[size+12:]
	if heaps > MaxHeaps || heaps*width != uint64(len(b)) {
		return Values{}, errDamaged
	}
	var v Values
	var err error
	switch width {
	case 1:
		v.U8 = b
	case 2:
		v.U16 = make([]uint16, heaps)
		_, err = binary.Decode(b, le, v.U16)
	case 4:
		v.U32 = make([]uint32, heaps)
		_, err = binary.Decode(b, le, v.U32)
	default:
		err = errDamaged
	}
	return v, err
}

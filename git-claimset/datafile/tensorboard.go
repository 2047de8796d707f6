package datafile

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/tfevents"
)

// IsTensorBoard reports whether path names a TensorBoard event file, whose
// scalars are read with the condition "step".
func IsTensorBoard(path string) bool { return strings.Contains(filepath.Base(path), "tfevents") }

func (r *reader) readTensorBoard(data []byte) error {
	decoder := tfevents.NewDecoder()
	for number := 1; len(data) > 0; number++ {
		record, rest, err := tfevents.NextRecord(data)
		if errors.Is(err, tfevents.ErrCutShort) && number > 1 {
			r.remark("event %d is left out: %v", number, err)
			return nil
		}
		if err == nil {
			err = decoder.Scalars(record, r.addScalar)
		}
		if isOverLimit(err) {
			return err
		} else if err != nil {
			return fmt.Errorf("it is damaged, or is not a TensorBoard file: event %d: %w", number, err)
		}
		data = rest
	}
	return nil
}

func (r *reader) addScalar(s tfevents.Scalar) error {
	conditions := canon.Value(`{"step":` + strconv.FormatInt(s.Step, 10) + `}`)
	if _, finite := s.Value.Float(); !finite || event.Blank(s.Tag) {
		r.noteNotFinite(s.Tag, conditions)
		r.remark("step %d: %s gives no result: it is %s", s.Step, quote(s.Tag), s.Value)
		return nil
	}
	if err := r.reserve(1, int64(len(s.Tag)+len(s.Value)+len(conditions))); err != nil {
		return err
	}
	r.Observations = append(r.Observations, event.Observation{Named: event.Named{Variable: s.Tag}, Value: s.Value, Conditions: conditions})
	return nil
}

package datafile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// IsTensorBoard reports whether path names a TensorBoard event file, whose
// scalars are read with the condition "step".
func IsTensorBoard(path string) bool { return strings.Contains(filepath.Base(path), "tfevents") }

// The field numbers of TensorFlow's Event, Summary and TensorProto messages.
const (
	eventStep, eventSummary                              = 2, 5
	summaryValue                                         = 1
	valueTag, valueSimple, valueTensor, valueMetadata    = 1, 2, 8, 9
	metadataPlugin, pluginName                           = 1, 1
	tensorType, tensorContent, tensorFloat, tensorDouble = 1, 4, 5, 6

	typeFloat, typeDouble = 1, 2
)

func (r *reader) readTensorBoard(data []byte) error {
	plugins := map[string]string{} // by tag; only a tag's first value names its plugin
	for number := 1; len(data) > 0; number++ {
		record, rest, err := nextRecord(data)
		if errors.Is(err, errCutShort) && number > 1 {
			r.remark("event %d is left out: %v", number, err)
			return nil
		}
		if err == nil {
			err = r.addEvent(record, plugins)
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

var errCutShort = errors.New("the file ends in the middle of it")

// nextRecord splits off a TFRecord: a length and the data, each with a checksum.
func nextRecord(data []byte) (record, rest []byte, err error) {
	intact := func(data, sum []byte) bool {
		crc := crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli))
		return (crc>>15|crc<<17)+0xa282ead8 == binary.LittleEndian.Uint32(sum)
	}
	const header, footer = 12, 4
	if len(data) < header+footer {
		return nil, nil, errCutShort
	}
	length := binary.LittleEndian.Uint64(data)
	switch {
	case !intact(data[:8], data[8:]):
	case length > uint64(len(data)-header-footer):
		return nil, nil, errCutShort
	case intact(data[header:][:length], data[header+length:]):
		return data[header:][:length], data[header+length+footer:], nil
	}
	return nil, nil, errors.New("its checksum is wrong")
}

func (r *reader) addEvent(record []byte, plugins map[string]string) error {
	e, err := parseMessage(record)
	if err != nil {
		return err
	}
	step, _ := protowire.ConsumeVarint(e[eventStep]) // 0 is left out
	conditions := canon.Value(`{"step":` + strconv.FormatInt(int64(step), 10) + `}`)
	return eachField(e[eventSummary], func(number protowire.Number, content []byte) error {
		if number != summaryValue {
			return nil
		}
		tag, value, err := parseScalar(content, plugins)
		switch _, finite := value.Float(); {
		case err != nil:
			return err
		case value == "": // an image, a histogram or the like
		case !finite || event.Blank(tag):
			r.noteNotFinite(tag, conditions)
			r.remark("step %d: %s gives no result: it is %s", int64(step), quote(tag), value)
		default:
			if err := r.reserve(1, int64(len(tag)+len(value)+len(conditions))); err != nil {
				return err
			}
			r.Observations = append(r.Observations, event.Observation{Named: event.Named{Variable: tag}, Value: value, Conditions: conditions})
		}
		return nil
	})
}

// parseScalar reads a Summary.Value. The value is "" if it is not a scalar.
func parseScalar(content []byte, plugins map[string]string) (tag string, value canon.Value, err error) {
	v, err := parseMessage(content)
	if err != nil {
		return "", "", err
	}
	metadata, metadataErr := parseMessage(v[valueMetadata])
	plugin, pluginErr := parseMessage(metadata[metadataPlugin])
	tensor, tensorErr := parseMessage(v[valueTensor])
	if err := errors.Join(metadataErr, pluginErr, tensorErr); err != nil {
		return "", "", err
	}
	if tag = strings.ToValidUTF8(string(v[valueTag]), "\uFFFD"); plugin[pluginName] != nil {
		plugins[tag] = string(plugin[pluginName])
	}
	kind, _ := protowire.ConsumeVarint(tensor[tensorType])
	switch {
	case v[valueSimple] != nil: // PyTorch and TensorFlow 1
		value = floatOf(v[valueSimple], 4)
	case plugins[tag] != "scalars":
	case kind == typeFloat:
		value = floatOf(slices.Concat(tensor[tensorContent], tensor[tensorFloat]), 4)
	case kind == typeDouble:
		value = floatOf(slices.Concat(tensor[tensorContent], tensor[tensorDouble]), 8)
	}
	return tag, value, nil
}

// floatOf decodes a float of this size, or returns "" if data is not exactly one.
// A 32-bit float becomes the shortest decimal that identifies it, so a logged
// 0.1 is recorded as 0.1 and not as 0.10000000149011612.
func floatOf(data []byte, size int) canon.Value {
	switch {
	case len(data) != size:
		return ""
	case size == 8:
		return canon.Float(math.Float64frombits(binary.LittleEndian.Uint64(data)))
	}
	f := float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return canon.Float(f)
	}
	return canon.Value(strconv.FormatFloat(f, 'e', -1, 32)).Compact()
}

// A message holds the last value of each low-numbered field of a protocol buffer.
type message [10][]byte

func parseMessage(data []byte) (m message, err error) {
	err = eachField(data, func(number protowire.Number, content []byte) error {
		if int(number) < len(m) {
			m[number] = content
		}
		return nil
	})
	return m, err
}

// eachField calls visit with the content of each field of a protocol buffer.
func eachField(data []byte, visit func(protowire.Number, []byte) error) error {
	for len(data) > 0 {
		number, kind, size := protowire.ConsumeField(data)
		if size < 0 {
			return protowire.ParseError(size)
		}
		_, _, tagSize := protowire.ConsumeTag(data)
		content := data[tagSize:size]
		if kind == protowire.BytesType {
			content, _ = protowire.ConsumeBytes(content)
		}
		if err := visit(number, content); err != nil {
			return err
		}
		data = data[size:]
	}
	return nil
}

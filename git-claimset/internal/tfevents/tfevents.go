// Package tfevents decodes the scalars in TensorBoard's event files. Such a file is
// a series of TFRecords, each of which holds one event as a protocol buffer.
package tfevents

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"claimset/git-claimset/canon"
)

// The field numbers of TensorFlow's Event, Summary and TensorProto messages.
const (
	eventStep, eventSummary                              = 2, 5
	summaryValue                                         = 1
	valueTag, valueSimple, valueTensor, valueMetadata    = 1, 2, 8, 9
	metadataPlugin, pluginName                           = 1, 1
	tensorType, tensorContent, tensorFloat, tensorDouble = 1, 4, 5, 6

	typeFloat, typeDouble = 1, 2
)

// ErrCutShort reports a record that its writer has not finished.
var ErrCutShort = errors.New("the file ends in the middle of it")

// NextRecord splits off a TFRecord: a length and the data, each with a checksum.
func NextRecord(data []byte) (record, rest []byte, err error) {
	intact := func(data, sum []byte) bool {
		crc := crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli))
		return (crc>>15|crc<<17)+0xa282ead8 == binary.LittleEndian.Uint32(sum)
	}
	const header, footer = 12, 4
	if len(data) < header+footer {
		return nil, nil, ErrCutShort
	}
	length := binary.LittleEndian.Uint64(data)
	switch {
	case !intact(data[:8], data[8:]):
	case length > uint64(len(data)-header-footer):
		return nil, nil, ErrCutShort
	case intact(data[header:][:length], data[header+length:]):
		return data[header:][:length], data[header+length+footer:], nil
	}
	return nil, nil, errors.New("its checksum is wrong")
}

// A Scalar is one logged number. Its value may be NaN or infinite.
type Scalar struct {
	Step  int64
	Tag   string
	Value canon.Value
}

// A Decoder decodes the records of one file, in order.
type Decoder struct {
	plugins map[string]string // by tag; only a tag's first value names its plugin
}

// NewDecoder returns a decoder for the start of a file.
func NewDecoder() *Decoder { return &Decoder{plugins: map[string]string{}} }

// Scalars calls visit with each scalar of a record, until visit returns an error.
// It skips images, histograms and the like.
func (d *Decoder) Scalars(record []byte, visit func(Scalar) error) error {
	e, err := parseMessage(record)
	if err != nil {
		return err
	}
	step, _ := protowire.ConsumeVarint(e[eventStep]) // 0 is left out
	return eachField(e[eventSummary], func(number protowire.Number, content []byte) error {
		if number != summaryValue {
			return nil
		}
		tag, value, err := d.parseScalar(content)
		if err != nil || value == "" {
			return err
		}
		return visit(Scalar{int64(step), tag, value})
	})
}

// parseScalar reads a Summary.Value. The value is "" if it is not a scalar.
func (d *Decoder) parseScalar(content []byte) (tag string, value canon.Value, err error) {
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
		d.plugins[tag] = string(plugin[pluginName])
	}
	kind, _ := protowire.ConsumeVarint(tensor[tensorType])
	switch {
	case v[valueSimple] != nil: // PyTorch and TensorFlow 1
		value = floatOf(v[valueSimple], 4)
	case d.plugins[tag] != "scalars":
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

package canon

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A style sets the key order and white space of the output. Strings and numbers
// are written the same way in every style.
type style struct {
	sorted       bool
	comma, colon string
	indent       string
}

var (
	canonical = style{sorted: true, comma: ",", colon: ":"}
	compact   = style{comma: ",", colon: ":"}
)

// Canonical returns the form of v that is hashed (§4.1).
func (v Value) Canonical() Value { return Value(canonical.append(nil, v, 0)) }

// Compact returns v on one line with its keys in their own order, as the log
// stores it.
func (v Value) Compact() Value { return Value(compact.append(nil, v, 0)) }

// Sorted returns v as Python's json.dumps(v, sort_keys=True) writes it.
func (v Value) Sorted() string {
	return string((&style{sorted: true, comma: ", ", colon: ": "}).append(nil, v, 0))
}

// Indented returns v as a file's content: indented by width, with a final newline.
func (v Value) Indented(width int) []byte {
	s := style{comma: ",", colon: ": ", indent: strings.Repeat(" ", width)}
	return append(s.append(nil, v, 0), '\n')
}

func (s *style) append(dst []byte, v Value, depth int) []byte {
	switch v.Kind() {
	case KindNull:
		return append(dst, Null...)
	case KindText:
		if strings.IndexByte(string(v), '\\') >= 0 {
			return AppendText(dst, unquote(string(v)))
		}
	case KindNumber:
		return appendNumber(dst, v)
	case KindList:
		return s.appendList(dst, v, depth)
	case KindObject:
		return s.appendObject(dst, v, depth)
	}
	return append(dst, v...)
}

func (s *style) appendList(dst []byte, v Value, depth int) []byte {
	dst = append(dst, '[')
	n := 0
	for item := range v.Items() {
		dst = s.append(s.beforeItem(dst, n, depth), item, depth+1)
		n++
	}
	return append(s.beforeEnd(dst, n, depth), ']')
}

func (s *style) appendObject(dst []byte, v Value, depth int) []byte {
	var buf [12]Entry[Value]
	members := buf[:0]
	scan := scanner{text: string(v)}
	scan.object(func(key string, member Value) bool {
		members = append(members, Entry[Value]{key, member})
		return true
	})
	if s.sorted {
		// UTF-8 sorts bytewise as its code points do.
		slices.SortStableFunc(members, func(a, b Entry[Value]) int { return strings.Compare(a.Key, b.Key) })
	}
	dst = append(dst, '{')
	n := 0
	for i, m := range members {
		if s.sorted && i+1 < len(members) && members[i+1].Key == m.Key {
			continue
		}
		dst = append(AppendText(s.beforeItem(dst, n, depth), m.Key), s.colon...)
		dst = s.append(dst, m.Value, depth+1)
		n++
	}
	return append(s.beforeEnd(dst, n, depth), '}')
}

func (s *style) beforeItem(dst []byte, index, depth int) []byte {
	if index > 0 {
		dst = append(dst, s.comma...)
	}
	return s.newline(dst, depth+1)
}

func (s *style) beforeEnd(dst []byte, items, depth int) []byte {
	if items == 0 {
		return dst
	}
	return s.newline(dst, depth)
}

func (s *style) newline(dst []byte, depth int) []byte {
	if s.indent == "" {
		return dst
	}
	dst = append(dst, '\n')
	for range depth {
		dst = append(dst, s.indent...)
	}
	return dst
}

// AppendText appends s to dst as a canonical JSON string.
func AppendText(dst []byte, s string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for {
		n := PlainPrefix(s)
		dst = append(dst, s[:n]...)
		if n == len(s) {
			return append(dst, '"')
		}
		c := s[n]
		if i := strings.IndexByte("\"\\\b\f\n\r\t", c); i >= 0 {
			dst = append(dst, '\\', `"\bfnrt`[i])
		} else {
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
		s = s[n+1:]
	}
}

func appendNumber(dst []byte, v Value) []byte {
	switch {
	case v == "-0":
		return append(dst, '0')
	case v.IsInt() || isShortDecimal(string(v)):
		return append(dst, v...)
	}
	f, _ := strconv.ParseFloat(string(v), 64) // out of range gives an infinity, as in Python
	return appendFloat(dst, f)
}

// isShortDecimal reports whether number is already written as Python's repr would
// write it. A decimal of up to 15 digits survives a round trip through float64.
func isShortDecimal(number string) bool {
	const longest = len("1.23456789012345")
	if number = strings.TrimPrefix(number, "-"); len(number) > longest {
		return false
	}
	fraction, isDecimal := strings.CutPrefix(number[digitPrefix(number):], ".")
	return isDecimal && digitPrefix(fraction) == len(fraction) && !strings.HasSuffix(fraction, "0") && !strings.HasPrefix(number, "0.0000")
}

// appendFloat formats f as Python's repr does.
func appendFloat(dst []byte, f float64) []byte {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return append(dst, "NaN"...)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case size != 0 && (size < 1e-4 || size >= 1e16):
		return strconv.AppendFloat(dst, f, 'e', -1, 64)
	}
	start := len(dst)
	dst = strconv.AppendFloat(dst, f, 'f', -1, 64)
	if bytes.IndexByte(dst[start:], '.') < 0 {
		dst = append(dst, ".0"...)
	}
	return dst
}

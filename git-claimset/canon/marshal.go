package canon

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A Marshaler writes itself as compact JSON.
type Marshaler interface {
	AppendJSON(dst []byte) []byte
}

// AppendJSON implements Marshaler.
func (v Value) AppendJSON(dst []byte) []byte { return compact.append(dst, v, 0) }

// Marshal returns v as compact JSON, with floats and strings written as Python
// writes them. It is meant for the record's own types, and supports much less
// than encoding/json:
//
//   - It accepts a [Marshaler], a string, bool, int, int64 or float64, and
//     pointers, interfaces, slices, arrays and structs of these. It panics on
//     anything else, including Go maps (use [Map]) and []byte.
//   - It writes only the struct fields that are named by a json tag, including
//     those of embedded structs. The only tag option is omitempty, which omits
//     zero values (structs too) and empty slices.
//   - It does not call MarshalJSON or MarshalText. A time.Time has no tagged
//     fields and so becomes {}; format it as a string first.
//   - A nil slice is written as [], not null.
func Marshal(v any) Value { return Value(appendAny(nil, v)) }

func appendAny(dst []byte, v any) []byte { return appendReflected(dst, reflect.ValueOf(v)) }

var marshalerType = reflect.TypeFor[Marshaler]()

func appendReflected(dst []byte, v reflect.Value) []byte {
	kind := v.Kind()
	if !v.IsValid() || (kind == reflect.Pointer || kind == reflect.Interface) && v.IsNil() {
		return append(dst, Null...)
	}
	if v.Type().NumMethod() > 0 && v.Type().Implements(marshalerType) {
		return v.Interface().(Marshaler).AppendJSON(dst)
	}
	switch kind {
	case reflect.Pointer, reflect.Interface:
		return appendReflected(dst, v.Elem())
	case reflect.String:
		return AppendText(dst, strings.ToValidUTF8(v.String(), "\uFFFD"))
	case reflect.Bool:
		return strconv.AppendBool(dst, v.Bool())
	case reflect.Int, reflect.Int64:
		return strconv.AppendInt(dst, v.Int(), 10)
	case reflect.Float64:
		return appendFloat(dst, v.Float())
	case reflect.Slice, reflect.Array:
		dst = append(dst, '[')
		for i := range v.Len() {
			dst = appendReflected(compact.beforeItem(dst, i, 0), v.Index(i))
		}
		return append(dst, ']')
	case reflect.Struct:
		return appendStruct(dst, v)
	}
	panic("canon: cannot marshal " + v.Type().String())
}

func appendStruct(dst []byte, v reflect.Value) []byte {
	dst = append(dst, '{')
	n := 0
	for _, f := range fieldsOf(v.Type()) {
		value, err := v.FieldByIndexErr(f.index)
		if err != nil || f.omitEmpty && (value.IsZero() || value.Kind() == reflect.Slice && value.Len() == 0) {
			continue
		}
		dst = append(AppendText(compact.beforeItem(dst, n, 0), f.name), ':')
		dst = appendReflected(dst, value)
		n++
	}
	return append(dst, '}')
}

// A field is a struct field that has a json tag. Untagged fields are not
// written, except that the fields of an embedded struct count as the outer one's.
type field struct {
	name      string
	index     []int
	omitEmpty bool
}

var fieldCache sync.Map // reflect.Type → []field

func fieldsOf(t reflect.Type) []field {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.([]field)
	}
	var fields []field
	for _, f := range reflect.VisibleFields(t) {
		if tag, ok := f.Tag.Lookup("json"); ok && tag != "-" {
			name, options, _ := strings.Cut(tag, ",")
			fields = append(fields, field{name, slices.Clone(f.Index), options == "omitempty"})
		}
	}
	fieldCache.Store(t, fields)
	return fields
}

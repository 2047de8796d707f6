package canon

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// An Unmarshaler reads itself from JSON.
type Unmarshaler interface {
	DecodeJSON(v Value) error
}

// A TypeError reports a value of the wrong kind.
type TypeError struct {
	Path string // such as decision.quantities.p
	Want string
	Got  Value
}

func (e *TypeError) Error() string {
	got := string(e.Got.Kind())
	if len(e.Got) <= 30 {
		got = string(e.Got.Compact())
	}
	return strings.TrimSpace(fmt.Sprintf("%s must be %s, not %s", e.Path, e.Want, got))
}

// prefixPath puts key at the start of the path of a TypeError.
func prefixPath(key string, err error) error {
	if e, ok := errors.AsType[*TypeError](err); ok {
		e.Path = strings.TrimSuffix(key+"."+e.Path, ".")
	}
	return err
}

// Unmarshal stores v in what target points to. Keys match json tags exactly,
// unknown keys are ignored, and null leaves a zero value.
func Unmarshal(v Value, target any) error { return decode(v, reflect.ValueOf(target).Elem()) }

// Read parses text and stores it in what target points to.
func Read(text []byte, target any) error {
	v, err := Parse(string(text))
	if err != nil {
		return err
	}
	return Unmarshal(v, target)
}

// UnknownKeys returns the keys of the object v that the struct type T lacks.
func UnknownKeys[T any](v Value) []string {
	fields := fieldsOf(reflect.TypeFor[T]())
	var unknown []string
	for key := range v.Members() {
		if fieldNamed(fields, key) == nil {
			unknown = append(unknown, key)
		}
	}
	return unknown
}

func fieldNamed(fields []field, name string) *field {
	for i := range fields {
		if fields[i].name == name {
			return &fields[i]
		}
	}
	return nil
}

var valueType = reflect.TypeFor[Value]()

func decode(v Value, into reflect.Value) error {
	if into.Type() == valueType {
		into.SetString(string(v))
		return nil
	}
	if v.IsNull() {
		into.SetZero()
		return nil
	}
	if into.Kind() != reflect.String {
		if u, ok := reflect.TypeAssert[Unmarshaler](into.Addr()); ok {
			return u.DecodeJSON(v)
		}
	}
	want, err := decodeKind(v, into)
	if want != "" {
		return &TypeError{Want: string(want), Got: v}
	}
	return err
}

// decodeKind decodes v according to the kind of into. If v has the wrong JSON
// type, it returns the type that is needed.
func decodeKind(v Value, into reflect.Value) (Kind, error) {
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return "", decode(v, into.Elem())
	case reflect.String:
		s, ok := v.Text()
		if !ok {
			return KindText, nil
		}
		into.SetString(s)
	case reflect.Bool:
		if v.Kind() != KindBool {
			return KindBool, nil
		}
		into.SetBool(v == "true")
	case reflect.Int, reflect.Int64:
		n, err := strconv.ParseInt(string(v), 10, 64)
		if err != nil {
			return "a whole number", nil //nolint:nilerr // reported as the wrong kind
		}
		into.SetInt(n)
	case reflect.Float64:
		f, ok := v.Float()
		if !ok {
			return KindNumber, nil
		}
		into.SetFloat(f)
	case reflect.Slice:
		if v.Kind() != KindList {
			return KindList, nil
		}
		return "", decodeList(v, into)
	case reflect.Struct:
		if v.Kind() != KindObject {
			return KindObject, nil
		}
		return "", decodeStruct(v, into)
	default:
		panic("canon: cannot unmarshal into " + into.Type().String())
	}
	return "", nil
}

func decodeList(v Value, into reflect.Value) error {
	into.Set(reflect.MakeSlice(into.Type(), 0, 0))
	for item := range v.Items() {
		n := into.Len()
		into.Grow(1)
		into.SetLen(n + 1)
		if err := decode(item, into.Index(n)); err != nil {
			return prefixPath(strconv.Itoa(n), err)
		}
	}
	return nil
}

func decodeStruct(v Value, into reflect.Value) error {
	fields := fieldsOf(into.Type())
	into.SetZero()
	for key, member := range v.Members() {
		if f := fieldNamed(fields, key); f != nil {
			if err := decode(member, into.FieldByIndex(f.index)); err != nil {
				return prefixPath(key, err)
			}
		}
	}
	return nil
}

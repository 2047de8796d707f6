package canon

import "slices"

// A Map is a JSON object that keeps its keys in the order given, as Python's
// dictionaries do.
type Map[V any] []Entry[V]

// An Entry is one member of a Map.
type Entry[V any] struct {
	Key   string
	Value V
}

// An Object is a map whose values the user chooses, such as a run's parameters.
type Object = Map[Value]

// Lookup returns the value under key and whether there is one.
func (m Map[V]) Lookup(key string) (V, bool) {
	for _, e := range m {
		if e.Key == key {
			return e.Value, true
		}
	}
	var none V
	return none, false
}

// Get returns the value under key, or the zero value.
func (m Map[V]) Get(key string) V {
	v, _ := m.Lookup(key)
	return v
}

// Set reindex the value under key, or adds it at the end.
func (m *Map[V]) Set(key string, v V) {
	if i := slices.IndexFunc(*m, func(e Entry[V]) bool { return e.Key == key }); i >= 0 {
		(*m)[i].Value = v
		return
	}
	*m = append(*m, Entry[V]{key, v})
}

// Delete removes key.
func (m *Map[V]) Delete(key string) {
	*m = slices.DeleteFunc(*m, func(e Entry[V]) bool { return e.Key == key })
}

// Keys returns the keys in order.
func (m Map[V]) Keys() []string {
	keys := make([]string, len(m))
	for i, e := range m {
		keys[i] = e.Key
	}
	return keys
}

// AppendJSON implements Marshaler.
func (m Map[V]) AppendJSON(dst []byte) []byte {
	dst = append(dst, '{')
	for i, e := range m {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendAny(append(AppendText(dst, e.Key), ':'), e.Value)
	}
	return append(dst, '}')
}

// DecodeJSON implements Unmarshaler.
func (m *Map[V]) DecodeJSON(v Value) error {
	if v.Kind() != KindObject {
		return &TypeError{Want: string(KindObject), Got: v}
	}
	*m = Map[V]{}
	index := map[string]int{}
	for key, member := range v.Members() {
		var value V
		if err := Unmarshal(member, &value); err != nil {
			return prefixPath(key, err)
		}
		if i, seen := index[key]; seen {
			(*m)[i].Value = value
			continue
		}
		index[key] = len(*m)
		*m = append(*m, Entry[V]{key, value})
	}
	return nil
}

// Object returns the members of v; any other value gives an empty object.
func (v Value) Object() Object {
	var o Object
	if o.DecodeJSON(v) != nil {
		return nil
	}
	return o
}

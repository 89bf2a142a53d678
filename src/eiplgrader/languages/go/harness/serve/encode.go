package serve

import (
	"math"
	"reflect"
	"strconv"
	"unicode/utf8"
)

const deepest = 1000 // reached only by a value that holds itself

func report(parts ...any) []byte {
	return encode(nil, reflect.ValueOf(parts), 0)
}

// encode appends a value as JSON, by its own type. A nil slice or map is an empty one.
func encode(json []byte, value reflect.Value, depth int) []byte {
	if depth++; depth > deepest {
		panic("the result holds itself")
	}
	switch {
	case !value.IsValid():
		return append(json, "null"...)
	case value.CanInt():
		return strconv.AppendInt(json, value.Int(), 10)
	case value.CanUint():
		return strconv.AppendUint(json, value.Uint(), 10)
	}
	switch value.Kind() {
	case reflect.Bool:
		return strconv.AppendBool(json, value.Bool())
	case reflect.Float32:
		return append(appendFloat(append(json, `{"f32":`...), value.Float()), '}')
	case reflect.Float64:
		return appendFloat(json, value.Float())
	case reflect.String:
		return appendText(json, value.String())
	case reflect.Pointer, reflect.Interface:
		return encode(json, value.Elem(), depth)
	case reflect.Slice, reflect.Array:
		return appendList(json, value.Len(), depth, value.Index)
	case reflect.Chan:
		var items []any
		for item, open := value.Recv(); open; item, open = value.Recv() {
			items = append(items, item.Interface())
		}
		return encode(json, reflect.ValueOf(items), depth)
	case reflect.Map:
		return appendMap(json, value, depth)
	case reflect.Struct:
		return appendStruct(json, value, depth)
	}
	return appendOpaque(json, value.Type().String())
}

func appendList(json []byte, count, depth int, item func(int) reflect.Value) []byte {
	json = append(json, '[')
	for i := 0; i < count; i++ {
		if i > 0 {
			json = append(json, ',')
		}
		json = encode(json, item(i), depth)
	}
	return append(json, ']')
}

func appendMap(json []byte, value reflect.Value, depth int) []byte {
	tag, isSet := `{"map":`, isEmptyStruct(value.Type().Elem())
	if isSet {
		tag = `{"set":`
	}
	entries := value.MapRange()
	return append(appendList(append(json, tag...), value.Len(), depth, func(int) reflect.Value {
		if entries.Next(); isSet {
			return entries.Key()
		}
		return reflect.ValueOf([2]any{entries.Key().Interface(), entries.Value().Interface()})
	}), '}')
}

func appendStruct(json []byte, value reflect.Value, depth int) []byte {
	declared := value.Type()
	addressable := reflect.New(declared)
	addressable.Elem().Set(value)
	if isBigInteger(declared) {
		digits := addressable.Interface().(interface{ Text(int) string }).Text(16)
		return append(appendText(append(json, `{"int":`...), digits), '}')
	}
	if declared.PkgPath() != "main" && declared.PkgPath() != "" {
		return appendOpaque(json, declared.String())
	}
	field := func(i int) reflect.Value { return exposed(addressable.Elem().Field(i)) }
	return append(appendList(append(json, `{"tuple":`...), value.NumField(), depth, field), '}')
}

func appendOpaque(json []byte, description string) []byte {
	return append(appendText(append(json, `{"opaque":`...), description), '}')
}

func appendFloat(json []byte, number float64) []byte {
	switch {
	case math.IsInf(number, 1):
		return append(json, "Infinity"...)
	case math.IsInf(number, -1):
		return append(json, "-Infinity"...)
	}
	return strconv.AppendFloat(json, number, 'e', -1, 64)
}

func appendText(json []byte, text string) []byte {
	const hex = "0123456789abcdef"
	json = append(json, '"')
	for at, letter := range text {
		if letter < ' ' || letter == '"' || letter == '\\' {
			json = append(json, '\\', 'u', '0', '0', hex[letter>>4], hex[letter&15])
		} else if _, size := utf8.DecodeRuneInString(text[at:]); letter == utf8.RuneError && size == 1 {
			// A byte that is no UTF-8 stays distinct, as in Python's surrogateescape.
			json = append(json, '\\', 'u', 'd', 'c', hex[text[at]>>4], hex[text[at]&15])
		} else {
			json = utf8.AppendRune(json, letter)
		}
	}
	return append(json, '"')
}

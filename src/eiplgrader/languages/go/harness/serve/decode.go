package serve

import (
	"reflect"
	"strconv"
	"unicode/utf8"
	"unsafe"
)

// A token is one value from the grader. A map's items are its keys and values in turn.
type token struct {
	kind  byte
	text  string
	items []token
}

type tokens []byte

type mismatch string

func (input *tokens) next() token {
	end := 1
	for (*input)[end] != ' ' {
		end++
	}
	found := token{kind: (*input)[0], text: string((*input)[1:end])}
	*input = (*input)[end+1:]
	switch found.kind {
	case 's':
		size, _ := strconv.Atoi(found.text)
		found.text, *input = string((*input)[:size]), (*input)[size+1:]
	case 'l', 'm':
		count, _ := strconv.Atoi(found.text)
		if found.kind == 'm' {
			count *= 2
		}
		found.items = make([]token, count)
		for i := range found.items {
			found.items[i] = input.next()
		}
	}
	return found
}

func (given token) describe() string {
	switch given.kind {
	case 'i', 'd':
		return given.text
	case 't', 'f':
		return "a boolean"
	case 's':
		return "a string"
	case 'l':
		return "a list"
	case 'm':
		return "a map"
	}
	return "nil"
}

// decode gives a value of the declared type, or panics with a mismatch.
func decode(given token, declared reflect.Type) reflect.Value {
	value := reflect.New(declared).Elem()
	if !fill(value, given) {
		panic(mismatch(given.describe() + " does not fit " + declared.String()))
	}
	return value
}

func fill(value reflect.Value, given token) bool {
	declared, kind := value.Type(), value.Kind()
	switch {
	case given.kind == 'n':
		return kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.Slice || kind == reflect.Map
	case kind == reflect.Pointer:
		value.Set(decode(given, declared.Elem()).Addr())
		return true
	case kind == reflect.Interface && declared.NumMethod() == 0:
		value.Set(decode(given, reflect.TypeOf(naturalFor(given))))
		return true
	}
	switch given.kind {
	case 't', 'f':
		if kind == reflect.Bool {
			value.SetBool(given.kind == 't')
		}
		return kind == reflect.Bool
	case 'i', 'd':
		return fillNumber(value, given.text)
	case 's':
		return fillText(value, given.text)
	case 'l':
		return fillSequence(value, given.items)
	}
	if kind == reflect.Map {
		value.Set(reflect.MakeMap(declared))
		for i := 0; i < len(given.items); i += 2 {
			value.SetMapIndex(decode(given.items[i], declared.Key()), decode(given.items[i+1], declared.Elem()))
		}
	}
	return kind == reflect.Map
}

// naturalFor gives a value of the type that the token has when any type would do.
func naturalFor(given token) any {
	switch given.kind {
	case 't', 'f':
		return false
	case 'i':
		return 0
	case 'd':
		return 0.0
	case 's':
		return ""
	case 'l':
		return []any{}
	}
	for i := 0; i < len(given.items); i += 2 {
		if given.items[i].kind != 's' {
			return map[any]any{}
		}
	}
	return map[string]any{}
}

func fillNumber(value reflect.Value, text string) bool {
	switch {
	case value.CanInt():
		number, err := strconv.ParseInt(text, 10, value.Type().Bits())
		value.SetInt(number)
		return err == nil
	case value.CanUint():
		number, err := strconv.ParseUint(text, 10, value.Type().Bits())
		value.SetUint(number)
		return err == nil
	case value.CanFloat():
		number, err := strconv.ParseFloat(text, value.Type().Bits())
		value.SetFloat(number)
		return err == nil
	case isBigInteger(value.Type()):
		number := value.Addr().Interface().(interface{ UnmarshalText([]byte) error })
		return number.UnmarshalText([]byte(text)) == nil
	}
	return false
}

func fillText(value reflect.Value, text string) bool {
	switch kind := value.Kind(); kind {
	case reflect.String:
		value.SetString(text)
		return true
	case reflect.Int32, reflect.Uint8: // rune and byte
		letter, size := utf8.DecodeRuneInString(text)
		return size > 0 && size == len(text) && fillNumber(value, strconv.Itoa(int(letter)))
	}
	return false
}

func fillSequence(value reflect.Value, items []token) bool {
	declared := value.Type()
	switch value.Kind() {
	case reflect.Slice:
		value.Set(reflect.MakeSlice(declared, len(items), len(items)))
		fallthrough
	case reflect.Array:
		if value.Len() != len(items) {
			return false
		}
		for i, item := range items {
			value.Index(i).Set(decode(item, declared.Elem()))
		}
	case reflect.Struct:
		if value.NumField() != len(items) {
			return false
		}
		for i, item := range items {
			exposed(value.Field(i)).Set(decode(item, value.Field(i).Type()))
		}
	case reflect.Map: // as a set
		present := reflect.New(declared.Elem()).Elem()
		if !isEmptyStruct(declared.Elem()) && !fill(present, token{kind: 't'}) {
			return false
		}
		value.Set(reflect.MakeMap(declared))
		for _, item := range items {
			value.SetMapIndex(decode(item, declared.Key()), present)
		}
	default:
		return false
	}
	return true
}

// exposed lifts the restrictions on a field that is not exported.
func exposed(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Elem()
}

func isEmptyStruct(declared reflect.Type) bool {
	return declared.Kind() == reflect.Struct && declared.NumField() == 0
}

func isBigInteger(declared reflect.Type) bool {
	return declared.PkgPath() == "math/big" && declared.Name() == "Int"
}

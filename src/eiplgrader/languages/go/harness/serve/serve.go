// Package serve runs one program's calls. It imports little, since every program links it anew.
package serve

import (
	"reflect"
	"runtime"
	"strconv"
	"syscall"
	_ "unsafe" // for go:linkname
)

const (
	results    = 3
	sourceFile = "solution.go"
	stackBytes = 1 << 28 // the usual limit would be met only after the memory limit
)

var errorType = reflect.TypeOf((*error)(nil)).Elem()

// Importing runtime/debug for this would bring fmt, os and time with it.
//
//go:linkname setMaxStack runtime/debug.setMaxStack
func setMaxStack(bytes int) int

// Calls reads the calls, and reports on each.
func Calls(function any) {
	setMaxStack(stackBytes)
	input := tokens(readInput())
	for _, call := range input.next().items {
		line := append(attempt(reflect.ValueOf(function), call), '\n')
		for len(line) > 0 {
			if count, err := syscall.Write(results, line); err == nil {
				line = line[count:]
			} else if err != syscall.EINTR {
				syscall.Exit(1)
			}
		}
	}
}

// Clear is the built-in function of Go 1.21, which no generic one can match.
func Clear(collection any) {
	value := reflect.ValueOf(collection)
	if value.Kind() == reflect.Slice {
		reflect.Copy(value, reflect.MakeSlice(value.Type(), value.Len(), value.Len()))
		return
	}
	for _, key := range value.MapKeys() {
		value.SetMapIndex(key, reflect.Value{})
	}
}

func readInput() []byte {
	var input []byte
	var chunk [1 << 14]byte
	for {
		count, err := syscall.Read(0, chunk[:])
		if count > 0 {
			input = append(input, chunk[:count]...)
		} else if err != syscall.EINTR {
			return input
		}
	}
}

func attempt(function reflect.Value, call token) (line []byte) {
	finished := false
	defer func() {
		thrown := recover()
		if details, is := thrown.(mismatch); is {
			line = report("mismatch", string(details))
		} else if !finished {
			line = report("error", "panic: "+describe(thrown)+place())
		}
	}()
	line = perform(function, call.items[0].kind == 't', call.items[2].items)
	finished = true
	return line
}

func perform(function reflect.Value, wantsArgument bool, given []token) []byte {
	if function.Kind() != reflect.Func {
		return report("missing")
	}
	signature, invoke := function.Type(), function.Call
	if signature.IsVariadic() {
		given, invoke = gathered(given, signature.NumIn()-1), function.CallSlice
	}
	if len(given) != signature.NumIn() {
		return report("arity", signature.NumIn())
	}
	arguments := make([]reflect.Value, len(given))
	for i := range given {
		arguments[i] = decode(given[i], signature.In(i))
	}
	var values []any
	for i, result := range invoke(arguments) {
		mayBeNil := result.Kind() == reflect.Interface || result.Kind() == reflect.Pointer
		if !mayBeNil || !signature.Out(i).Implements(errorType) {
			values = append(values, result.Interface())
		} else if !result.IsNil() {
			return report("error", describe(result.Interface()))
		}
	}
	var returned, argument any
	if len(values) == 1 {
		returned = values[0]
	} else if len(values) > 1 {
		returned = values
	}
	if wantsArgument {
		argument = arguments[0].Interface()
	}
	return report("ok", returned, argument)
}

// gathered puts the variable arguments in one list, unless they came as one.
func gathered(given []token, fixed int) []token {
	if len(given) < fixed || len(given) == fixed+1 && given[fixed].kind == 'l' {
		return given
	}
	return append(given[:fixed:fixed], token{kind: 'l', items: given[fixed:]})
}

func describe(thrown any) string {
	switch thrown := thrown.(type) {
	case error:
		return thrown.Error()
	case string:
		return thrown
	}
	return string(encode(nil, reflect.ValueOf(thrown), 0))
}

// place names the program's line from which the current panic came.
func place() string {
	counters := make([]uintptr, 64)
	frames := runtime.CallersFrames(counters[:runtime.Callers(0, counters)])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); frame.File == sourceFile {
			return " (line " + strconv.Itoa(frame.Line) + ")"
		}
	}
	return ""
}

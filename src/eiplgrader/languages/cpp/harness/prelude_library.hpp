// The whole library, of the newest standard.
#define EIPLGRADER_WHOLE_LIBRARY
#include "prelude_containers.hpp"

#include <any>
#include <bits/stdc++.h>
#include <memory>
#include <variant>

namespace eiplgrader {

// Whether the next token could be a T.
template <class T> bool comes_next() {
    switch (eiplgrader_peek()) {
    case 'n': return std::is_same_v<T, std::monostate>;
    case 't':
    case 'f': return std::is_same_v<T, bool>;
    case 'i': return std::is_integral_v<T> && !std::is_same_v<T, bool> && !std::is_same_v<T, char>;
    case 'd': return std::is_floating_point_v<T>;
    case 's': return has<Text, T>;
    case 'm': return has<Mapped, T>;
    default: return (has<Begins, T> || has<Fields, T>) && !has<Text, T> && !has<Mapped, T>;
    }
}

// The first choice that the token fits exactly, or else the first that could hold it.
template <class T, class... Choices> T take_one_of() {
    std::optional<T> value;
    auto take_if = [&](bool fits, auto *choice) {
        using Choice = Plain<decltype(*choice)>;
        if (!value && fits) value.emplace(std::in_place_type<Choice>, take<Choice>());
    };
    (take_if(comes_next<Choices>(), static_cast<Choices *>(nullptr)), ...);
    char tag = eiplgrader_peek();
    (take_if(tag == 'i' ? std::is_floating_point_v<Choices> : std::is_same_v<Choices, char>,
             static_cast<Choices *>(nullptr)),
     ...);
    if (!value) eiplgrader_mismatch();
    return std::move(*value);
}

template <> struct Codec<std::monostate> {
    static std::monostate read() { return eiplgrader_take('n'), std::monostate(); }
    static void write(std::monostate) { eiplgrader_put("null"); }
};

template <class... Choices> struct Codec<std::variant<Choices...>> {
    using Variant = std::variant<Choices...>;
    static Variant read() { return take_one_of<Variant, Choices...>(); }
    static void write(const Variant &value) {
        std::visit([](const auto &choice) { put(choice); }, value);
    }
};

// A template, so that only the programs that use std::any pay for it.
template <class Any> struct AnyCodec {
    static Any read() {
        if (eiplgrader_peek() == 'n') return eiplgrader_take('n'), Any();
        return take_one_of<Any, bool, int, double, std::string, std::vector<Any>>();
    }
    template <class... Choices> static bool put_one_of(const Any &value) {
        return ((value.type() == typeid(Choices) && (put(std::any_cast<Choices>(value)), true)) ||
                ...);
    }
    static void write(const Any &value) {
        if (!put_one_of<bool, char, int, long, long long, unsigned, unsigned long, float, double,
                        const char *, std::string, std::vector<int>, std::vector<double>,
                        std::vector<std::string>, std::vector<Any>>(value))
            eiplgrader_put(value.has_value() ? "{\"opaque\":\"an object\"}" : "null");
    }
};
template <> struct Codec<std::any> : AnyCodec<std::any> {};

}  // namespace eiplgrader

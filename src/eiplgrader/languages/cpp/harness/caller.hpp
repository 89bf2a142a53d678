// Reads and writes any standard container. Each is known by its members, so that none of their
// headers is needed here.
#ifndef EIPLGRADER_CALLER_HPP
#define EIPLGRADER_CALLER_HPP

#include <new>
#include <type_traits>
#include <utility>

#include "host.h"

namespace eiplgrader {

template <class T> using Plain = std::remove_cv_t<std::remove_reference_t<T>>;
template <class T> const eiplgrader_shape *shape_of();

template <template <class> class Member, class T, class = void> constexpr bool has = false;
template <template <class> class Member, class T>
constexpr bool has<Member, T, std::void_t<Member<T>>> = true;

template <class T> using Item = std::remove_cv_t<typename T::value_type>;
template <class T> using Letters = std::enable_if_t<std::is_same_v<Item<T>, char>>;
template <class T> using Text = std::void_t<typename T::traits_type, Letters<T>>;
template <class T> using Keys = typename T::key_type;
template <class T> using Mapped = typename T::mapped_type;
template <class T>
using UniqueKeys = decltype(std::declval<T &>().insert(std::declval<Item<T>>()).second);
template <class T> using Fields = decltype(std::tuple_size<T>::value);
template <class T> using Maybe = decltype(std::declval<T &>().has_value(), *std::declval<T &>());
template <class T> using Adapted = typename T::container_type;
template <class T> using Priority = typename T::value_compare;
template <class T> using Walkable = decltype(begin(std::declval<const T &>()));
template <class T> using Begins = decltype(std::declval<const T &>().begin());
template <class T> using Appends = decltype(std::declval<T &>().push_back(std::declval<Item<T>>()));
template <class T> using Contiguous = decltype(*std::declval<T &>().data());
template <class T> using Inserts = std::void_t<Keys<T>, Item<T>>;
template <class T>
using Flips = decltype(std::declval<T &>().flip(), std::declval<T &>().operator bool());

template <class T> T take() {
    alignas(T) unsigned char place[sizeof(T)] = {};
    eiplgrader_read(place, shape_of<T>());
    return std::move(*std::launder(reinterpret_cast<T *>(place)));
}

template <class T> void put(const T &value) { eiplgrader_write(&value, shape_of<T>()); }

template <class T, std::size_t... at> T take_fields(std::index_sequence<at...>) {
    if (eiplgrader_take('l') != sizeof...(at)) eiplgrader_mismatch();
    return T{take<Plain<std::tuple_element_t<at, T>>>()...};
}

template <class T, std::size_t... at> void put_fields(const T &value, std::index_sequence<at...>) {
    using std::get;
    eiplgrader_put("[");
    ((eiplgrader_put(at ? "," : ""), put(get<at>(value))), ...);
    eiplgrader_put("]");
}

template <class T> void put_items(const T &items) {
    const char *separator = "";
    eiplgrader_put("[");
    for (const auto &item : items) {
        eiplgrader_put(std::exchange(separator, ","));
        put(item);
    }
    eiplgrader_put("]");
}

// An empty vector is left with no memory, so that reading it crashes.
template <class T> void pad_with_junk(T &numbers) {
    if (numbers.empty()) return;
    numbers.reserve(numbers.size() + EIPLGRADER_JUNK_BYTES);
    __builtin_memset(numbers.data() + numbers.size(), EIPLGRADER_JUNK, EIPLGRADER_JUNK_BYTES);
}

// Specialised for the types that cannot be known by their members.
template <class T> struct Codec {
    static T read() {
        [[maybe_unused]] long length;
        if constexpr (has<Letters, T> && has<Appends, T> && !has<Text, T>) {
            if (eiplgrader_peek() == 's') {
                const char *text = eiplgrader_take_text(&length);
                return T(text, text + length);
            }
        }
        if constexpr (has<Text, T>) {
            const char *text = eiplgrader_take_text(&length);
            return T(text, length);
        } else if constexpr (has<Maybe, T>) {
            if (eiplgrader_peek() != 'n') return T(take<Item<T>>());
            eiplgrader_take('n');
            return T();
        } else if constexpr (has<Fields, T> && has<Begins, T>) {
            T items{};
            if (eiplgrader_take('l') != static_cast<long>(items.size())) eiplgrader_mismatch();
            for (auto &item : items) item = take<Item<T>>();
            return items;
        } else if constexpr (has<Fields, T>) {
            return take_fields<T>(std::make_index_sequence<std::tuple_size<T>::value>());
        } else if constexpr (has<Mapped, T>) {
            T items;
            for (long left = eiplgrader_take('m'); left > 0; left--) {
                auto key = take<Keys<T>>();
                items.emplace(std::move(key), take<Mapped<T>>());
            }
            return items;
        } else if constexpr (has<Appends, T> || has<Inserts, T> || has<Adapted, T>) {
            T items;
            for (long left = eiplgrader_take('l'); left > 0; left--) {
                if constexpr (has<Appends, T>) items.push_back(take<Item<T>>());
                else if constexpr (has<Inserts, T>) items.insert(take<Item<T>>());
                else items.push(take<Item<T>>());
            }
            if constexpr (has<Contiguous, T> && std::is_arithmetic_v<Item<T>>) pad_with_junk(items);
            return items;
        } else if constexpr (has<Item, T> && (has<Begins, T> || has<Walkable, T>)) {
            length = eiplgrader_take('l');
            auto *items = new Item<T>[length + 1]();
            for (long at = 0; at < length; at++) items[at] = take<Item<T>>();
            if constexpr (std::is_constructible_v<T, Item<T> *, Item<T> *>)
                return T(items, items + length);
            else if constexpr (std::is_constructible_v<T, Item<T> *, std::size_t>)
                return T(items, length);
        }
        eiplgrader_mismatch();
    }

    static void write(const T &value) {
        if constexpr (has<Text, T>) {
            eiplgrader_put_text(value.data(), value.size());
        } else if constexpr (has<Maybe, T>) {
            value ? put(*value) : eiplgrader_put("null");
        } else if constexpr (has<UniqueKeys, T> && has<Keys, T>) {
            eiplgrader_put(has<Mapped, T> ? "{\"map\":" : "{\"set\":");
            put_items(value);
            eiplgrader_put("}");
        } else if constexpr (has<Begins, T> || has<Walkable, T>) {
            put_items(value);
        } else if constexpr (has<Fields, T>) {
            put_fields(value, std::make_index_sequence<std::tuple_size<T>::value>());
        } else if constexpr (has<Adapted, T> && has<Priority, T>) {
            Adapted<T> in_order;
            for (T rest = value; !rest.empty(); rest.pop()) in_order.push_back(rest.top());
            put_items(in_order);
        } else if constexpr (has<Adapted, T>) {
            put_items(value.c);
        } else if constexpr (has<Flips, T>) {  // an element of a vector<bool>
            put(static_cast<bool>(value));
        } else if constexpr (std::is_null_pointer_v<T>) {
            eiplgrader_put("null");
        } else {
            eiplgrader_put("{\"opaque\":\"an object\"}");
        }
    }
};

template <class T> void construct(void *place) {
    if constexpr (std::is_move_constructible_v<T>) new (place) T(Codec<T>::read());
    else eiplgrader_mismatch();
}

template <class T> void describe(const void *place) {
    Codec<T>::write(*static_cast<const T *>(place));
}

template <class T> eiplgrader_shape new_shape() {
    if constexpr (std::is_void_v<T> || std::is_function_v<T>) return {EIPLGRADER_UNKNOWN, 1};
    else if constexpr (std::is_same_v<T, bool>) return {EIPLGRADER_BOOL, sizeof(T)};
    else if constexpr (std::is_same_v<T, char>) return {EIPLGRADER_CHAR, sizeof(T)};
    else if constexpr (std::is_enum_v<T>) return new_shape<std::underlying_type_t<T>>();
    else if constexpr (std::is_floating_point_v<T>) return {EIPLGRADER_REAL, sizeof(T)};
    else if constexpr (std::is_integral_v<T>)
        return {std::is_signed_v<T> ? EIPLGRADER_SIGNED : EIPLGRADER_UNSIGNED, sizeof(T)};
    else if constexpr (std::is_pointer_v<T>)
        return {EIPLGRADER_POINTER, sizeof(T), shape_of<Plain<std::remove_pointer_t<T>>>()};
    else if constexpr (std::is_array_v<T>)
        return {EIPLGRADER_ARRAY, sizeof(T), shape_of<Plain<std::remove_extent_t<T>>>()};
    else return {EIPLGRADER_OBJECT, sizeof(T), nullptr, construct<T>, describe<T>};
}

template <class T> const eiplgrader_shape *shape_of() {
    static const eiplgrader_shape shape = new_shape<T>();
    return &shape;
}

// `Result(), f()` reports what f returns, and is the plain comma when that is nothing.
struct Result {
    template <class T> void operator,(const T &value) const {
        eiplgrader_result(&value, shape_of<T>());
    }
};

}  // namespace eiplgrader

#define EIPLGRADER_ARGUMENT(name, type) \
    auto &name = *static_cast<::eiplgrader::Plain<type> *>( \
        eiplgrader_argument(::eiplgrader::shape_of<::eiplgrader::Plain<type>>()))

#endif

// The C++ part of the host: exceptions, and the code that the preludes leave to it.
#define EIPLGRADER_IN_HOST
#include "prelude_containers.hpp"

#include <cxxabi.h>

extern "C" const char *eiplgrader_readable(const char *symbol) {
    const char *readable = abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr);
    return readable ? readable : symbol;
}

extern "C" void eiplgrader_guard(void (*run)()) {
    std::string details;
    try {
        return run();
    } catch (...) {
        details = eiplgrader_readable(abi::__cxa_current_exception_type()->name());
        try {
            throw;
        } catch (const std::exception &error) {
            details += std::string(": ") + error.what();
        } catch (const std::string &text) {
            details = text;
        } catch (const char *text) {
            details = text;
        } catch (...) {
            details = "an exception of type " + details;
        }
    }
    eiplgrader_fail("error", details.c_str());
}

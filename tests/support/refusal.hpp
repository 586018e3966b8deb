#pragma once

#include <gtest/gtest.h>

#include <string>

#include "core/error.hpp"

namespace quintet {

/// Whether `action` throws an InputError whose message holds `phrase`.
template <class Action>
testing::AssertionResult refuses(const Action& action, const std::string& phrase) {
  try {
    action();
  } catch (const InputError& error) {
    const std::string message = error.what();
    if (message.find(phrase) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << "the message is: " << message << "\nbut lacks: " << phrase;
  }
  return testing::AssertionFailure() << "it was accepted, not refused with: " << phrase;
}

/// An input and a phrase of the message that refuses it.
struct Refusal {
  const char* input;
  const char* phrase;
};

}  // namespace quintet

#include "io/hdf5/crash_guard.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <mutex>
#include <tuple>

#include "core/exit_status.hpp"

namespace quintet::hdf5 {
namespace {

constexpr std::array fatal_signals{SIGSEGV, SIGBUS, SIGFPE, SIGABRT};
std::array<struct sigaction, fatal_signals.size()> earlier_actions;
std::atomic<const char*> guarded_object{nullptr};

/// The signal handler. It allocates nothing, since the heap may be corrupt.
void report_crash(int signal, siginfo_t* info, void* /*context*/) {
  const char* object = guarded_object.load();
  if (object == nullptr) {
    for (std::size_t i = 0; i < fatal_signals.size(); ++i)
      sigaction(fatal_signals[i], &earlier_actions[i], nullptr);
    // A fault recurs when the handler returns. A signal that was sent must be sent again.
    if (info->si_code <= 0) std::ignore = raise(signal);
    return;
  }
  for (const char* text : {"error: ", object,
                           ": the HDF5 library crashed while reading this, so the file is probably "
                           "damaged; get a new copy of it\n"}) {
    std::ignore = write(STDERR_FILENO, text, std::strlen(text));
  }
  _exit(static_cast<int>(ExitStatus::bad_input));
}

/// The handler stays in place, since a nuclear data library needs over 100,000 guards.
void install_handler() {
  struct sigaction action{};
  action.sa_sigaction = report_crash;
  action.sa_flags = SA_SIGINFO;
  for (std::size_t i = 0; i < fatal_signals.size(); ++i)
    sigaction(fatal_signals[i], &action, &earlier_actions[i]);
}

}  // namespace

CrashGuard::CrashGuard(const std::string& object)
    : outer_object_(guarded_object.exchange(object.c_str())) {
  static std::once_flag is_installed;
  std::call_once(is_installed, install_handler);
}

CrashGuard::~CrashGuard() {
  guarded_object = outer_object_;
}

}  // namespace quintet::hdf5

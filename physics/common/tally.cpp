#include "physics/common/tally.hpp"

#include <cassert>

namespace quintet {

std::vector<std::string> score_names() {
  return {"flux",
          "total",
          "absorption",
          "scatter",
          "fission",
          "nu_fission",
          "response",
          "leakage",
          "nu_scatter",
          "prompt_nu_fission",
          "delayed_nu_fission",
          "decay_rate",
          "kappa_fission",
          "fission_q_prompt",
          "fission_q_recoverable",
          "inverse_velocity",
          "events",
          "current"};
}

double Tally::factor(Score score, const Material& material, int group) const {
  assert(group >= 0);
  const auto if_given = [&](const GroupVector& values) {
    return values.empty() ? 0 : values[group];
  };
  switch (score) {
    case Score::flux:
    case Score::events:
    case Score::current:
      return 1;
    case Score::total:
      return material.total[group];
    case Score::absorption:
      return material.absorption[group];
    case Score::scatter:
    case Score::nu_scatter:
      return total_of(material.scatter[0][group]);
    case Score::fission:
      return material.fission[group];
    case Score::nu_fission:
      return material.nu_fission[group];
    case Score::prompt_nu_fission:
      return if_given(material.prompt_nu_fission);
    case Score::delayed_nu_fission:
    case Score::decay_rate: {
      double sum = 0;
      for (const DelayedFamily& family : material.delayed)
        sum += family.nu_fission[group] * (score == Score::decay_rate ? family.decay : 1);
      return sum;
    }
    case Score::kappa_fission:
    case Score::fission_q_prompt:
    case Score::fission_q_recoverable:
      return if_given(material.kappa_fission);
    case Score::inverse_velocity:
      return if_given(material.inverse_speed);
    case Score::response:
    case Score::leakage:
      break;
  }
  assert(group < std::ssize(response));
  return response[group];
}

}  // namespace quintet

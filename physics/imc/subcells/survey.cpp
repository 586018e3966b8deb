#include "physics/imc/subcells/survey.hpp"

#include "physics/imc/material/groups.hpp"

namespace quintet::imc {
namespace {

struct SurveyCell {
  MaterialView materials;
  Groups groups;
  double hottest;
  Array1<CellSurvey> surveys;

  struct MeanOpacities {
    double planck = 0;
    double transport = 0;
  };

  /// The means of CellCoefficients at any temperature. They are zero if a property is out of range
  /// there, which is no error unless the cell reaches that temperature.
  [[nodiscard]] KOKKOS_FUNCTION MeanOpacities means_at(int cell, double temperature) const {
    using Kind = MaterialView::PropertyKind;
    Conditions state = materials.conditions(cell);
    state.temperature = temperature;
    std::int64_t fault = MaterialView::no_fault;
    PlanckIntegral integral;
    double planck = 0;
    double path = 0;
    for (state.group = 0; state.group < groups.count(); ++state.group) {
      state.photon_energy = groups.centre(state.group);
      const double absorption = materials.sum(Kind::absorption, cell, state, fault);
      const double share = groups.planck_fraction(state.group, temperature, integral);
      planck += share * absorption;
      if (share > 0)
        path += share / (absorption + materials.sum(Kind::scattering, cell, state, fault));
    }
    return fault == MaterialView::no_fault ? MeanOpacities{planck, 1 / path} : MeanOpacities{};
  }

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const auto cell = static_cast<int>(index);
    const double temperature = materials.temperature(cell);
    const MeanOpacities hot = means_at(cell, hottest);
    const double own = temperature > 0 ? means_at(cell, temperature).transport : 0;
    surveys(cell) = {temperature, math::sqrt(hot.planck * hot.transport),
                     math::max(hot.transport, own),
                     materials.mixtures[materials.mixture(cell)].size > 1};
  }
};

}  // namespace

std::vector<CellSurvey> survey_cells(const MaterialView& materials, const Options& options,
                                     double hottest) {
  const Array1<double> edges = to_device("imc::survey_edges", options.group_edges);
  const Array1<CellSurvey> surveys("imc::surveys", materials.volume.size());
  Kokkos::parallel_for(
      "imc::survey_cells", Range(0, std::ssize(surveys)),
      SurveyCell{materials, {{edges.data(), edges.extent_int(0)}}, hottest, surveys});
  return to_host(surveys);
}

}  // namespace quintet::imc

#include "physics/imc/subcells/survey.hpp"

#include "physics/imc/subcells/mean_opacities.hpp"

namespace quintet::imc {
namespace {

struct SurveyCell {
  MaterialView materials;
  Groups groups;
  DriveTemperatures drives;
  Array1<CellSurvey> surveys;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const auto cell = static_cast<int>(index);
    const double temperature = materials.temperature(cell);
    const MeanOpacities hot = mean_opacities(materials, groups, cell, drives.hottest);
    const MeanOpacities cool = mean_opacities(materials, groups, cell, drives.coolest);
    const double own =
        temperature > 0 ? mean_opacities(materials, groups, cell, temperature).transport : 0;
    surveys(cell) = {temperature, math::max(hot.thermal(), cool.thermal()),
                     math::max(hot.transport, own),
                     materials.mixtures[materials.mixture(cell)].size > 1};
  }
};

}  // namespace

std::vector<CellSurvey> survey_cells(const MaterialView& materials, const Options& options,
                                     const DriveTemperatures& drives) {
  const Array1<double> edges = to_device("imc::survey_edges", options.group_edges);
  const Array1<CellSurvey> surveys("imc::surveys", materials.volume.size());
  Kokkos::parallel_for(
      "imc::survey_cells", Range(0, std::ssize(surveys)),
      SurveyCell{materials, {{edges.data(), edges.extent_int(0)}}, drives, surveys});
  return to_host(surveys);
}

}  // namespace quintet::imc

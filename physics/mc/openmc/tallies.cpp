// Translates OpenMC's tallies.

#include "physics/mc/openmc/translation.hpp"

namespace quintet::mc::openmc {

void translate_tallies(Translation& model) {
  if (model.tallies == nullptr) return;
  for (const Element* tally : model.tallies->all("tally")) tally->unsupported("imported tallies");
}

}  // namespace quintet::mc::openmc

// The executable. This is the only file of the application that names the physics packages.

#include "physics/coupling/couplings.hpp"
#include "physics/eigen/package.hpp"
#include "physics/imc/package.hpp"
#include "physics/mc/openmc/importer.hpp"
#include "physics/mc/package.hpp"
#include "physics/mhd/package.hpp"
#include "physics/pic/package.hpp"
#include "physics/transport/package.hpp"
#include "src/application.hpp"

int main(int argc, char** argv) {
  const quintet::Catalogue catalogue{
      .packages = {quintet::transport::package_type(), quintet::mhd::package_type(),
                   quintet::mc::package_type(), quintet::imc::package_type(),
                   quintet::pic::package_type(), quintet::eigen::package_type()},
      .couplings = {quintet::coupling::variance_reduction(), quintet::coupling::radiating_gas(),
                    quintet::coupling::test_particles()},
      .importers = {quintet::mc::openmc::importer()}};
  return quintet::run_application(argc, argv, catalogue);
}

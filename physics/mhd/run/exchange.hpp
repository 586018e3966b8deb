#pragma once

#include "physics/mhd/flow.hpp"
#include "physics/mhd/fluid.hpp"

// The kernels behind Fluid::sample_motion() and Fluid::receive().
namespace quintet::mhd {

void write_motion(Flow& flow, double time, const PaddedArray& motion);
void add_gains(const Gains& gains, const Gas& gas, Flow& flow);

}  // namespace quintet::mhd

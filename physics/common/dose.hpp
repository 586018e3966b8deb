#pragma once

#include "physics/common/tally.hpp"

namespace quintet {

/// The effective dose for each unit of neutron fluence, in pSv cm2, to a body that is irradiated
/// from the front (AP). The values are those of ICRP Publication 116 (2010), table A.5.
[[nodiscard]] ResponseCurve neutron_dose_curve();

}  // namespace quintet

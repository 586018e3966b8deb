#include "core/vector_math.hpp"

#if QUINTET_PACK_WIDTH > 1

#include <sleef.h>

// SLEEF names a function after its number of lanes and its greatest error: u35 is 3.5 units in the
// last place.
#if QUINTET_PACK_WIDTH == 8
#define QUINTET_SLEEF(name, error) Sleef_##name##d8##error
#elif QUINTET_PACK_WIDTH == 4
#define QUINTET_SLEEF(name, error) Sleef_##name##d4##error
#else
#define QUINTET_SLEEF(name, error) Sleef_##name##d2##error
#endif

namespace quintet::vector_math {

// clang-format off
Pack floor(Pack value) { return QUINTET_SLEEF(floor, )(value); }
Pack ceil(Pack value) { return QUINTET_SLEEF(ceil, )(value); }
Pack round(Pack value) { return QUINTET_SLEEF(round, )(value); }
Pack cbrt(Pack value) { return QUINTET_SLEEF(cbrt, _u10)(value); }
Pack exp(Pack value) { return QUINTET_SLEEF(exp, _u10)(value); }
Pack exp10(Pack value) { return QUINTET_SLEEF(exp10, _u10)(value); }
Pack log(Pack value) { return QUINTET_SLEEF(log, _u35)(value); }
Pack log10(Pack value) { return QUINTET_SLEEF(log10, _u10)(value); }
Pack sin(Pack value) { return QUINTET_SLEEF(sin, _u35)(value); }
Pack cos(Pack value) { return QUINTET_SLEEF(cos, _u35)(value); }
Pack tan(Pack value) { return QUINTET_SLEEF(tan, _u35)(value); }
Pack asin(Pack value) { return QUINTET_SLEEF(asin, _u35)(value); }
Pack acos(Pack value) { return QUINTET_SLEEF(acos, _u35)(value); }
Pack atan(Pack value) { return QUINTET_SLEEF(atan, _u35)(value); }
Pack sinh(Pack value) { return QUINTET_SLEEF(sinh, _u10)(value); }
Pack cosh(Pack value) { return QUINTET_SLEEF(cosh, _u10)(value); }
Pack tanh(Pack value) { return QUINTET_SLEEF(tanh, _u35)(value); }
Pack erf(Pack value) { return QUINTET_SLEEF(erf, _u10)(value); }
Pack erfc(Pack value) { return QUINTET_SLEEF(erfc, _u15)(value); }
Pack pow(Pack base, Pack exponent) { return QUINTET_SLEEF(pow, _u10)(base, exponent); }
Pack atan2(Pack y, Pack x) { return QUINTET_SLEEF(atan2, _u35)(y, x); }
// clang-format on

}  // namespace quintet::vector_math

#endif

#include "physics/common/reaction_names.hpp"

namespace quintet {

const std::vector<ReactionName>& reaction_names() {
  static const std::vector<ReactionName> names{
      {"elastic", 2},          {"(n,level)", 4},       {"(n,2nd)", 11},
      {"(n,2n)", 16},          {"(n,3n)", 17},         {"(n,na)", 22},
      {"(n,n3a)", 23},         {"(n,2na)", 24},        {"(n,3na)", 25},
      {"(n,np)", 28},          {"(n,n2a)", 29},        {"(n,2n2a)", 30},
      {"(n,nd)", 32},          {"(n,nt)", 33},         {"(n,n3He)", 34},
      {"(n,nd2a)", 35},        {"(n,nt2a)", 36},       {"(n,4n)", 37},
      {"(n,2np)", 41},         {"(n,3np)", 42},        {"(n,n2p)", 44},
      {"(n,npa)", 45},         {"(n,nc)", 91},         {"(n,gamma)", 102},
      {"(n,p)", 103},          {"(n,d)", 104},         {"(n,t)", 105},
      {"(n,3He)", 106},        {"(n,a)", 107},         {"(n,2a)", 108},
      {"(n,3a)", 109},         {"(n,2p)", 111},        {"(n,pa)", 112},
      {"(n,t2a)", 113},        {"(n,d2a)", 114},       {"(n,pd)", 115},
      {"(n,pt)", 116},         {"(n,da)", 117},        {"H1_production", 203},
      {"H2_production", 204},  {"H3_production", 205}, {"He3_production", 206},
      {"He4_production", 207}, {"heating", 301},       {"damage_energy", 444},
      {"heating_local", 901}};
  return names;
}

}  // namespace quintet

#include "core/machine.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

#include "tests/support/scratch_folder.hpp"

namespace quintet {
namespace {

using Cores = std::vector<double>;

TEST(ShareOfCores, UnboundRanksSplitTheNode) {
  EXPECT_EQ(share_of_cores(Cores(6, 1), Cores(6, 1), 100), 6);
  EXPECT_EQ(share_of_cores(Cores(6, 1), Cores(6, 3), 100), 2);
  EXPECT_EQ(share_of_cores(Cores(6, 1), Cores(6, 4), 100), 1);
}

TEST(ShareOfCores, BoundRanksKeepTheirOwnCores) {
  EXPECT_EQ(share_of_cores(Cores{1, 1, 1, 0, 0, 0}, Cores(6, 1), 100), 3);
}

TEST(ShareOfCores, OversubscribedRanksGetOneThread) {
  EXPECT_EQ(share_of_cores(Cores(2, 1), Cores(2, 8), 100), 1);
}

TEST(ShareOfCores, AQuotaCapsTheShare) {
  EXPECT_EQ(share_of_cores(Cores(64, 1), Cores(64, 1), 2.5), 2);
}

TEST(ControlGroups, AnAncestorsLimitBindsInVersion2) {
  const ScratchFolder root;
  root.write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 8000 kB\n");
  root.write("proc/self/cgroup", "0::/job/step\n");
  root.write("sys/fs/cgroup/job/step/memory.max", "max\n");
  root.write("sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
  EXPECT_EQ(node_memory(root.path()), 8000 * 1024);
  EXPECT_TRUE(std::isinf(cpu_quota(root.path())));

  root.write("sys/fs/cgroup/job/memory.max", "4096\n");
  root.write("sys/fs/cgroup/job/cpu.max", "250000 100000\n");
  EXPECT_EQ(node_memory(root.path()), 4096);
  EXPECT_EQ(cpu_quota(root.path()), 2.5);
}

TEST(ControlGroups, Version1HasAFolderForEachController) {
  const ScratchFolder root;
  root.write("proc/self/cgroup", "5:memory:/job\n4:cpu,cpuacct:/job\n");
  root.write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "1000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "300\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100\n");
  EXPECT_EQ(node_memory(root.path()), 1000);
  EXPECT_EQ(cpu_quota(root.path()), 3);
}

TEST(ProcessMemory, IsTheLeastThatALimitLeavesUnmapped) {
  const ScratchFolder root;
  root.write("proc/self/status", "VmSize:\t 300 kB\nVmData:\t 100 kB\n");
  const auto left = [&](const std::string& space, const std::string& data) {
    root.write("proc/self/limits", "Max data size  " + data + "  unlimited  bytes\n" +
                                       "Max address space  " + space + "  unlimited  bytes\n");
    return process_memory(root.path());
  };
  EXPECT_TRUE(std::isinf(left("unlimited", "unlimited")));
  EXPECT_EQ(left("1024000", "unlimited"), 700 * 1024);
  EXPECT_EQ(left("1024000", "512000"), 400 * 1024);
  EXPECT_EQ(left("1024", "unlimited"), 0);
}

}  // namespace
}  // namespace quintet

// The names of states, and other short words, that `retell` knows alone or as a cause's argument.
#pragma once

#include <array>
#include <string_view>

namespace crewd::phrases {

struct Term {
  std::string_view english;
  std::string_view chinese;
};

inline constexpr auto terms = std::to_array<Term>({
    {"open", "进行中"},
    {"in review", "审核中"},
    {"stalled", "已停滞"},
    {"closed", "已结束"},
    {"cancelled", "已取消"},
    {"planning", "规划中"},
    {"active", "已启动"},
    {"in progress", "进行中"},
    {"paused", "已暂停"},
    {"completed", "已完成"},
    {"archived", "已归档"},
    {"pending", "待处理"},
    {"assigned", "已分配"},
    {"review", "待审查"},
    {"rework", "返工中"},
    {"blocked", "受阻"},
    {"done", "已完成"},
    {"approved", "通过"},
    {"approved with notes", "有条件通过"},
    {"needs revision", "需要修改"},
    {"rejected", "驳回"},
    {"withdrawn", "已撤回"},
    {"reverted", "已还原"},
    {"high", "高"},
    {"medium", "中"},
    {"low", "低"},
    {"warning", "警告"},
    {"critical", "严重"},
    {"a task card", "任务卡"},
    {"a checkpoint", "Checkpoint"},
    {"a rollback plan", "回滚方案"},
    {"a closeout", "Closeout"},
    {"is private", "是私密的"},
    {"nobody", "无"},
    {"task", "任务"},
    {"sub-task", "子任务"},
});

}  // namespace crewd::phrases

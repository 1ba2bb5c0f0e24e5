// Work that is paused or stopped.
#pragma once

#include "crewd/phrases/phrase.hpp"

namespace crewd::phrases {

inline constexpr Phrase<> stop{"Stop", "停止"};
inline constexpr Phrase<> stopped{"Stopped.", "已停止。"};
inline constexpr Phrase<> nothing_to_stop{"No turn is running here. Any waiting card or background command is ended.",
                                          "这里没有正在进行的回合。等待中的卡片和后台命令都已结束。"};
inline constexpr Phrase<> stopped_with{"Stopped, with the work that was begun here:", "已停止，连同从这里发起的工作："};
inline constexpr Phrase<> the_board{"the board", "看板"};
inline constexpr Phrase<Number> and_more{"and {} more", "另有 {} 项"};
inline constexpr Phrase<Text> task_cancelled{"Cancelled \"{}\". Work on it has stopped.",
                                             "已取消“{}”，相关工作已停止。"};

inline constexpr Phrase<> go_on{"Go on", "继续"};
/// The reason as the inbox gives it, and the pause's id.
inline constexpr Phrase<Text, Text> paused{
    "Paused: {0} An owner can let it go on with `!continue {1}`, and `!stop` drops it.",
    "已暂停：{0}所有者可用 `!continue {1}` 放行，`!stop` 则放弃这项工作。"};
inline constexpr Phrase<Text, Text> plan_resets_at{
    "{} has reached its usage limit. Nothing is lost. The work goes on when that resets, at {}.",
    "{} 的用量已达上限。已有的工作不会丢失，将在 {} 额度重置后自动继续。"};
inline constexpr Phrase<Text> plan_resets{
    "{} has reached its usage limit. Nothing is lost. The work goes on as soon as that has reset.",
    "{} 的用量已达上限。已有的工作不会丢失，额度重置后会自动继续。"};
inline constexpr Phrase<Text, Text> paused_by_plan{
    "Paused: {} An owner can try again now with `!continue {}`, and `!stop` drops it.",
    "已暂停：{}所有者可用 `!continue {}` 立即重试，`!stop` 则放弃这项工作。"};
inline constexpr Phrase<Text, Text> asked_in_dm{"<@{}> asked {} for something in a DM. ",
                                                "<@{}> 在私信中向 {} 提出了请求。"};
inline constexpr Phrase<Text, Text> going_on{"Going on past `{}`, as {} has allowed.",
                                             "已越过 `{}` 继续，由 {} 放行。"};
inline constexpr Phrase<> nothing_paused_here{"No request that was made here is paused. For another, give its id.",
                                              "这里提出的请求都没有暂停。若是别处的请求，请给出它的编号。"};
inline constexpr Phrase<> not_paused{"That is not paused now.", "它现在没有暂停。"};
inline constexpr Phrase<> only_owner_goes_on{"Only an owner can let work go on past a budget.",
                                             "只有所有者能让工作越过预算继续。"};

}  // namespace crewd::phrases

#include "merge.hpp"

#include <set>

#include "crewd/board/records.hpp"

namespace crewd::importer::moss {
namespace {

using board::name;
using Print = std::optional<std::string>;

constexpr std::string_view agents_label = "Agents";

std::string print_of_fields(const auto&... fields) { return fingerprint((fmt::format("{}\x1f", fields) + ...)); }

// Of what both boards can change.
std::string print_of(const board::KeyHolder& one) {
  return print_of_fields(one.name, name(one.role), one.description, name(one.standing), one.key_hash);
}
std::string print_of(const board::MainTask& one) {
  return print_of_fields(one.name, one.description, name(one.status));
}
std::string print_of(const board::SubTask& one) {
  return print_of_fields(one.name, one.description, one.deliverable, one.acceptance, name(one.priority),
                         name(one.status), one.assignee, one.session, one.rework_count);
}
std::string print_of(const board::Rule& one) { return fingerprint(one.content); }
std::string print_of(const Prompt& one) { return fingerprint(one.content); }

template <class T>
Print print_if(const std::optional<T>& one) {
  return one ? Print(print_of(*one)) : std::nullopt;
}

template <class T>
std::string title_of(const T& row) {
  if constexpr (requires { row.name; }) return fmt::format(R"({} "{}")", row.id.substr(0, 6), excerpt(row.name, 80));
  return row.id.empty() ? "the global one" : row.id;
}

/// An agent is found by its name too, so it cannot keep one that another has.
void make_names_unique(std::vector<board::KeyHolder>& members, store::Database& db, const config::Snapshot& config,
                       Warnings& warnings) {
  std::set<std::string> taken;
  for (const config::Agent& agent : config.agents) taken.insert(agent.id);
  for (board::KeyHolder& member : members) {
    const auto namesake = board::find_member(db, member.name);
    if (taken.insert(lower(member.name)).second && (!namesake || namesake->id == member.id)) continue;
    const std::string wanted = std::exchange(member.name, fmt::format("{}-{}", member.name, member.id.substr(0, 6)));
    if (!board::find_member(db, member.id))
      warnings.push_back(fmt::format(R"(The name "{}" is taken, so that agent is "{}" here.)", wanted, member.name));
  }
}

class Merger {
 public:
  Merger(store::Database& db, Merge& merge, Warnings& warnings)
      : brought_(all_recorded(db, Brought::board_record)), merge_(merge), warnings_(warnings) {}

  /// For rows that never change.
  template <class T>
  void keep_new(std::string_view label, std::vector<T>& rows) {
    const std::size_t present = std::erase_if(rows, [&](const T& row) {
      const std::string key = key_of(label, row.id);
      return brought_.contains(key) || !merge_.fingerprints.emplace(key, "").second;
    });
    merge_.counts.push_back({.label = label, .added = rows.size(), .present = present});
  }

  /// `here` gives the fingerprint of the row as it is here, if it is.
  template <class T>
  void keep_changed(std::string_view label, std::vector<T>& rows, const auto& here, std::string_view place = {}) {
    Count count{.label = label};
    count.present = std::erase_if(rows, [&](const T& row) {
      const std::string key = key_of(label, row.id).append(place);
      const std::string theirs = print_of(row);
      const Print last = brought_.contains(key) ? Print(brought_.at(key)) : std::nullopt;
      if (last == theirs) return true;
      const Print ours = here(row);
      if (ours != last && ours != theirs) {
        warnings_.push_back(fmt::format("{}: {} has changed here too, and stays as it is here.", label, title_of(row)));
        return true;
      }
      merge_.fingerprints[key] = theirs;
      if (ours != theirs) ++(last ? count.changed : count.added);
      return ours == theirs;
    });
    merge_.counts.push_back(count);
  }

  void warn_of_deleted(store::Database& db, const std::vector<board::KeyHolder>& members) {
    for (const board::Member& member : board::leaderboard(db)) {
      const bool is_there = std::ranges::find(members, member.id, &board::Member::id) != members.end();
      if (is_there || member.standing == board::Standing::disabled) continue;
      if (!brought_.contains(key_of(agents_label, member.id))) continue;
      warnings_.push_back(fmt::format(R"("{}" is no longer in OpenMOSS, and its key still works here. To end that: )"
                                      "crewd board set-member {} disabled",
                                      member.name, member.id));
    }
  }

 private:
  static std::string key_of(std::string_view label, std::string_view id) { return fmt::format("{}:{}", label, id); }

  std::map<std::string, std::string> brought_;
  Merge& merge_;
  Warnings& warnings_;
};

}  // namespace

fs::path file_of(const Prompt& prompt, const config::Snapshot& config) {
  return config.board->root / "prompts/specialisations" / (prompt.id + ".md");
}

Merge merge(board::Arrivals records, std::vector<Prompt> prompts, store::Database& db, const config::Snapshot& config,
            std::string_view default_rule, Warnings& warnings) {
  Merge merged{.records = std::move(records), .prompts = std::move(prompts)};
  board::Arrivals& rows = merged.records;
  Merger merger(db, merged, warnings);
  // Work that one of the crew is doing counts as changed.
  const auto unless_in_hand = [&](auto find) {
    return [&db, find](const auto& row) { return board::is_in_hand(db, row.id) ? "" : print_if(find(db, row.id)); };
  };
  const auto rule_here = [&](const board::Rule& rule) {
    const std::string text = board::rule_of(db, rule.id);
    return text.empty() || text == default_rule ? Print() : fingerprint(text);
  };
  const auto prompt_here = [&](const Prompt& prompt) {
    const auto text = read_file(file_of(prompt, config), std::size_t{1} << 20);
    return text ? fingerprint(*text) : Print();
  };

  make_names_unique(rows.members, db, config, warnings);
  merger.warn_of_deleted(db, rows.members);
  merger.keep_changed(agents_label, rows.members,
                      [&](const auto& row) { return print_if(board::find_key_holder(db, row.id)); });
  merger.keep_changed("Tasks", rows.tasks, unless_in_hand(board::find_task));
  merger.keep_new("Modules", rows.modules);
  merger.keep_changed("Sub-tasks", rows.sub_tasks, unless_in_hand(board::find_sub_task));
  merger.keep_new("Reviews", rows.reviews);
  merger.keep_new("Scores", rows.rewards);
  merger.keep_new("Logs", rows.logs);
  merger.keep_changed("Rules", rows.rules, rule_here);
  merger.keep_changed("Prompts", merged.prompts, prompt_here, config.board->root.native());
  return merged;
}

}  // namespace crewd::importer::moss

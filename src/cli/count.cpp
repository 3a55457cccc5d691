#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/line_source.hpp"
#include "cli/query_arguments.hpp"
#include "comm/task_farm.hpp"
#include "export/export_file.hpp"
#include "index/manifest.hpp"

namespace mpindex {
namespace {

class CountCommand : public Command {
public:
    void declare(Arguments& arguments) override {
        queries_.declare(arguments);
        arguments.add("--list", listed_, "Add the ids of the first N matches");
        arguments.add("-o,--output", output_, "Where to write the counts, gzipped if it ends in .gz")
            .named("FILE")
            .by_default("standard output");
        arguments.footer(
            "Prints the number of matching documents, with qid<TAB> in front for --queries. With --phrase the\n"
            "number of occurrences follows, then any ids, all parted by tabs. Ranks share the lines of --queries.");
    }

    [[nodiscard]] bool is_shared() const override { return !queries_.file.empty(); }

    void run(const Communicator& ranks) override {
        queries_.check();
        const Index index(queries_.index);
        refuse_to_replace_input(output_, queries_.file);
        refuse_to_replace_index_file(output_, queries_.index);
        std::optional<ExportFile> out;
        if (ranks.is_master()) out.emplace(output_);
        if (queries_.file.empty()) {
            const MatchCount count = index.count(queries_.single(), listed_);
            if (count.documents == 0) queries_.explain_no_match(index);
            if (out) out->write(row(count));
        } else {
            count_lines(ranks, index, [&](std::string_view rows) {
                if (out) out->write(rows);
            });
        }
        if (out) out->finish();
    }

private:
    [[nodiscard]] std::string row(const MatchCount& count) const {
        std::string text = std::to_string(count.documents);
        if (queries_.phrase) text += fmt::format("\t{}", count.occurrences);
        for (const std::string& id : count.ids) text += '\t' + printable(id);
        return text + '\n';
    }

    void count_lines(const Communicator& ranks, const Index& index,
                     const std::function<void(std::string_view)>& write) const {
        const std::string text = on_master(ranks, [&] {
            std::string joined;
            for_each_line(queries_.file, [&](const NumberedLine& line) { joined.append(line.text) += '\n'; });
            return joined;
        });
        std::vector<NumberedLine> lines;
        for (std::size_t begin = 0, number = 1; begin < text.size(); ++number) {
            const NumberedLine line{number, std::string_view(text).substr(begin, text.find('\n', begin) - begin)};
            if (!line.is_blank()) lines.push_back(line);
            begin += line.text.size() + 1;
        }
        // A row travels to the master behind a sign that says whether its query has terms.
        const auto answer = [&](std::size_t i) {
            try {
                const Query query{lines[i].query(), queries_.syntax()};
                const MatchCount count = index.count(query, listed_);
                const bool has_terms = count.documents > 0 || index.has_terms(query);
                return (has_terms ? '+' : '-') + printable(lines[i].query_id()) + '\t' + row(count);
            } catch (const QueryError& error) {
                throw Error(at_line(queries_.file, lines[i].number, error.what()));
            }
        };
        constexpr std::size_t per_task = 64;
        const auto work = [&](std::uint64_t task) {
            std::string rows;
            for (std::size_t i = task * per_task; i < std::min(lines.size(), (task + 1) * per_task); ++i)
                rows += answer(i);
            return rows;
        };
        TermlessQueries termless(queries_.file);
        const auto collect = [&](std::uint64_t task, std::string_view rows) {
            for (std::size_t i = task * per_task; !rows.empty(); ++i) {
                const std::size_t end = rows.find('\n');
                if (rows[0] == '-') termless.add(lines[i].number);
                write(rows.substr(1, end));
                rows.remove_prefix(end + 1);
            }
        };
        share_tasks(ranks, (lines.size() + per_task - 1) / per_task, work, collect);
        termless.finish();
    }

    QueryArguments queries_;
    std::uint64_t listed_ = 0;
    std::string output_ = "-";
};

}  // namespace

std::unique_ptr<Command> make_count_command() {
    return std::make_unique<CountCommand>();
}

}  // namespace mpindex

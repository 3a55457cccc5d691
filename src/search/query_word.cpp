#include "search/query_word.hpp"

namespace mpindex {

std::vector<std::span<const Token>> parts_of_word(std::span<const Token> tokens) {
    // Each of these is false for a place outside the tokens, such as 0 - 1.
    const auto is = [&](std::size_t i, Token::Kind kind) { return i < tokens.size() && tokens[i].kind == kind; };
    const auto touches_next = [&](std::size_t i) {
        return i < tokens.size() && i + 1 < tokens.size() && tokens[i + 1].begin <= tokens[i].end;
    };
    const auto starts_pair = [&](std::size_t i) {
        return touches_next(i) && is(i, Token::Kind::character) && is(i + 1, Token::Kind::character);
    };
    // A character without another beside it says little alone, and goes with the words that it touches, as in 3月.
    const auto is_lone = [&](std::size_t i) {
        return is(i, Token::Kind::character) && !starts_pair(i - 1) && !starts_pair(i) &&
               !is(i - 1, Token::Kind::pair) && !is(i + 1, Token::Kind::pair);
    };

    std::vector<std::span<const Token>> parts;
    for (std::size_t first = 0, end = 0; first < tokens.size(); first = end) {
        end = first + 1;
        if (is(first, Token::Kind::pair)) {
            parts.push_back(tokens.subspan(first, 1));
            continue;
        }
        if (is(first, Token::Kind::character)) {
            if (starts_pair(first)) parts.push_back(tokens.subspan(first, 2));
            if (!touches_next(first - 1) && !touches_next(first)) parts.push_back(tokens.subspan(first, 1));
            continue;
        }
        while (is(first, Token::Kind::word) && is(end, Token::Kind::word)) ++end;
        const bool follows_lone = touches_next(first - 1) && is_lone(first - 1);
        const bool precedes_lone = touches_next(end - 1) && is_lone(end);
        if (follows_lone) parts.push_back(tokens.subspan(first - 1, end - first + 1));
        if (precedes_lone) parts.push_back(tokens.subspan(first, end - first + 1));
        if (is(first, Token::Kind::unspaced_word) || !(follows_lone || precedes_lone)) {
            parts.push_back(tokens.subspan(first, end - first));
        }
    }
    return parts;
}

}  // namespace mpindex

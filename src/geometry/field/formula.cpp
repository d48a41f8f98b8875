// Recursive descent. Each rule returns the steps that compute what it has read.
#include "geometry/field/formula.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <span>
#include <utility>

#include <halation/spelling.h>
#include "core/limits.h"
#include "geometry/field/formula_machine.h"
#include "geometry/field/formula_tokens.h"

namespace halation {
namespace {

using Steps = std::vector<FormulaStep>;
using Step = FormulaStep::Kind;
using Token = FormulaToken::Kind;

// A constant or a function. It is one step of the machine, or is defined by its arguments a, b and c.
struct Word {
    std::string_view name;
    size_t arguments;
    std::string_view definition;
    Step step = Step::constant;
    bool takes_more = false;  // Then f(a, b, c) is f(f(a, b), c).
};

constexpr Word words[] = {
    {"x", 0, "", Step::x},
    {"y", 0, "", Step::y},
    {"z", 0, "", Step::z},
    {"pi", 0, "3.14159265359"},
    {"tau", 0, "2pi"},
    {"e", 0, "2.71828182846"},
    {"phi", 0, "1.61803398875"},
    {"sin", 1, "", Step::sin},
    {"cos", 1, "", Step::cos},
    {"tan", 1, "sin(a) / cos(a)"},
    {"asin", 1, "atan2(a, sqrt(1 - a^2))"},
    {"acos", 1, "atan2(sqrt(1 - a^2), a)"},
    {"atan", 1, "atan2(a, 1)"},
    {"atan2", 2, "", Step::atan2},
    {"sinh", 1, "(exp(a) - exp(-a)) / 2"},
    {"cosh", 1, "(exp(a) + exp(-a)) / 2"},
    {"tanh", 1, "1 - 2 / (exp(2a) + 1)"},
    {"exp", 1, "", Step::exp},
    {"log", 1, "", Step::log},
    {"ln", 1, "", Step::log},
    {"log2", 1, "log(a) / log(2)"},
    {"log10", 1, "log(a) / log(10)"},
    {"pow", 2, "a^b"},
    {"sqrt", 1, "", Step::sqrt},
    {"cbrt", 1, "a^(1/3)"},
    {"hypot", 2, "sqrt(a^2 + b^2)", Step::constant, true},
    {"abs", 1, "", Step::abs},
    {"sign", 1, "clamp(1e12a, -1, 1)"},
    {"min", 2, "", Step::min, true},
    {"max", 2, "", Step::max, true},
    {"clamp", 3, "min(max(a, b), c)"},
    {"floor", 1, "", Step::floor},
    {"ceil", 1, "-floor(-a)"},
    {"round", 1, "floor(a + 0.5)"},
    {"fract", 1, "a - floor(a)"},
    {"mod", 2, "a - b floor(a / b)"},
};

const Word* word_named(std::string_view name) {
    const Word* word = std::ranges::find(words, name, &Word::name);
    return word == std::end(words) ? nullptr : word;
}

Steps constant(double number) { return {{Step::constant, float(number)}}; }

std::optional<float> as_constant(const Steps& steps) {
    return steps.size() == 1 && steps[0].kind == Step::constant ? std::optional(steps[0].number)
                                                                : std::nullopt;
}

// `step` done to `a` and any `b`. On constants, it is done at once.
Steps applied(FormulaStep step, int column, Steps a, const Steps& b = {}) {
    const bool is_constant = as_constant(a) && (b.empty() || as_constant(b));
    if (step.kind == Step::divide && as_constant(b) == 0.f) refuse_formula(column, "this divides by zero");
    a.insert(a.end(), b.begin(), b.end());
    a.push_back(step);
    if (a.size() > limits::formula_steps)
        refuse_formula(column, fmt::format("the formula takes more than {} steps", limits::formula_steps));
    if (!is_constant) return a;

    if ((step.kind == Step::sqrt && a[0].number < 0) || (step.kind == Step::log && a[0].number <= 0))
        refuse_formula(column, fmt::format("this is not defined for {}", a[0].number));
    const float number = scalar::run_formula<float>(a.data(), int(a.size()), {});
    if (std::abs(number) >= scalar::huge) refuse_formula(column, "the result of this is out of range");
    return constant(number);
}

class Parser {
public:
    // `arguments` are a, b and c, and `column` is that of the call, when `text` is a definition.
    explicit Parser(std::string_view text, std::span<const Steps> arguments = {}, int column = 0)
        : tokens_(tokens_of(text)), arguments_(arguments) {
        if (column != 0)
            for (FormulaToken& token : tokens_) token.column = column;
    }

    Steps equation() {
        Steps steps = sum();
        const int column = next().column;
        if (take("=") || take("<")) {
            steps = applied({Step::subtract}, column, std::move(steps), sum());
        } else if (take(">")) {
            steps = applied({Step::subtract}, column, sum(), steps);
        }
        if (next().kind != Token::end) expected(next().kind == Token::number ? "an operator" : "the end");
        return steps;
    }

private:
    [[nodiscard]] const FormulaToken& next() const { return tokens_[at_]; }

    bool take(std::string_view sign) {
        if (next().text != sign) return false;
        ++at_;
        return true;
    }

    [[noreturn]] void expected(std::string_view what) const {
        refuse_formula(next().column, next().kind == Token::end
                                          ? fmt::format("expected {}, but the formula ends", what)
                                          : fmt::format("expected {}, not \"{}\"", what, next().text));
    }

    Steps closed_by(std::string_view sign) {
        const bool was_in_bars = std::exchange(in_bars_, sign == "|");
        Steps steps = sum();
        in_bars_ = was_in_bars;
        if (!take(sign)) expected(fmt::format("\"{}\"", sign));
        return steps;
    }

    // Whether a factor follows with no sign before it, as in 2x.
    [[nodiscard]] bool factor_follows() const {
        const std::string& text = next().text;
        return next().kind == Token::name || text == "(" || text == "[" || (text == "|" && !in_bars_);
    }

    Steps sum() {
        Steps steps = product();
        for (int column = next().column; next().text == "+" || next().text == "-"; column = next().column) {
            const Step step = tokens_[at_++].text == "+" ? Step::add : Step::subtract;
            steps = applied({step}, column, std::move(steps), product());
        }
        return steps;
    }

    Steps product() {
        Steps steps = factor();
        for (;;) {
            const int column = next().column;
            if (take("*") || factor_follows()) {
                steps = applied({Step::multiply}, column, std::move(steps), factor());
                continue;
            }
            if (take("/")) {
                steps = applied({Step::divide}, column, std::move(steps), factor());
            } else if (take("%")) {
                steps = defined("mod(a, b)", column, {steps, factor()});
            } else {
                return steps;
            }
            if (factor_follows())
                refuse_formula(next().column, "is this part of the divisor? Add brackets, or a \"*\"");
        }
    }

    // -x^2 is -(x^2), and x^y^z is x^(y^z).
    Steps factor() {
        if (++depth_ > limits::formula_nesting)
            refuse_formula(next().column, "the formula is nested too deeply");
        const int column = next().column;
        Steps steps = take("-") ? applied({Step::negate}, column, factor()) : take("+") ? factor() : power();
        --depth_;
        return steps;
    }

    Steps power() {
        Steps base = atom();
        const int column = next().column;
        if (!take("^")) return base;
        const Steps exponent = factor();
        // x^2y is plain enough, but e^2x is not.
        const FormulaToken& last = tokens_[at_ - 1];
        if (factor_follows() && last.kind != Token::sign && (as_constant(base) || last.kind == Token::name) &&
            next().column == last.column + int(last.text.size()))
            refuse_formula(next().column, "is this part of the exponent? Add brackets, or a \"*\"");
        return raised(std::move(base), exponent, column);
    }

    static Steps raised(Steps base, const Steps& exponent, int column) {
        const float n = as_constant(exponent).value_or(std::numbers::pi_v<float>);
        if (n == 0) return constant(1);
        if (n < 0) return defined("1 / a^b", column, {base, constant(-n)});
        if (n == std::floor(n) && n <= 1e6f) return applied({Step::whole_power, n}, column, std::move(base));
        if (n == 0.5f) return applied({Step::sqrt}, column, std::move(base));
        if (as_constant(base) == 0.f) return base;
        // Negative numbers have odd roots.
        for (const float root : {3.f, 5.f, 7.f, 9.f}) {
            const float whole = std::round(n * root);
            if (whole == 0 || std::abs(n * root - whole) > 1e-6f * whole) continue;
            return defined(std::fmod(whole, 2.f) == 0 ? "exp(b log(abs(a)))" : "sign(a) exp(b log(abs(a)))",
                           column, {base, exponent});
        }
        return defined("exp(b log(a))", column, {base, exponent});
    }

    Steps atom() {
        const int column = next().column;
        if (next().kind == Token::number) return constant(tokens_[at_++].number);
        if (next().kind == Token::name) return named();
        if (take("(")) return closed_by(")");
        if (take("[")) return closed_by("]");
        if (take("|")) return applied({Step::abs}, column, closed_by("|"));
        expected("a number, a name or \"(\"");
    }

    Steps named() {
        FormulaToken& token = tokens_[at_];
        if (const auto index = size_t(token.text[0] - 'a');
            token.text.size() == 1 && index < arguments_.size()) {
            ++at_;
            return arguments_[index];
        }
        if (const Word* word = word_named(token.text)) {
            ++at_;
            return call(*word, token.column);
        }
        // Variables may run together, as in xyz or xsin(y).
        const size_t variables = token.text.find_first_not_of("xyz");
        if (variables != std::string::npos &&
            word_named(std::string_view(token.text).substr(variables)) == nullptr)
            refuse_name(token);
        const Step variable = word_named(token.text.substr(0, 1))->step;
        token.text.erase(0, 1), ++token.column;
        return {{variable}};
    }

    [[noreturn]] void refuse_name(const FormulaToken& token) const {
        const bool is_called = tokens_[at_ + 1].text == "(";
        if (!is_called && token.text.size() == 1)
            refuse_formula(token.column,
                           fmt::format("there is no variable \"{}\", only x, y and z", token.text));
        std::vector<std::string_view> names;
        for (const Word& word : words)
            if (word.arguments > 0 || !is_called) names.push_back(word.name);
        refuse_formula(token.column, fmt::format("there is no {} \"{}\"{}", is_called ? "function" : "name",
                                                 token.text.substr(0, 40), suggestion(token.text, names)));
    }

    Steps call(const Word& word, int column) {
        if (word.arguments == 0)
            return word.definition.empty() ? Steps{{word.step}} : defined(word.definition, column, {});
        if (!take("(")) expected(fmt::format("\"(\" after {}", word.name));
        const bool was_in_bars = std::exchange(in_bars_, false);
        std::vector<Steps> given{sum()};
        while (take(",")) given.push_back(sum());
        in_bars_ = was_in_bars;
        if (!take(")")) expected("\")\"");
        if (given.size() < word.arguments || (given.size() > word.arguments && !word.takes_more))
            refuse_formula(column, fmt::format("{} takes {}{} argument{}, not {}", word.name, word.arguments,
                                               word.takes_more ? " or more" : "",
                                               word.arguments > 1 ? "s" : "", given.size()));

        const auto of = [&](std::vector<Steps> all) {
            if (!word.definition.empty()) return defined(word.definition, column, all);
            return applied({word.step}, column, std::move(all[0]), all.size() > 1 ? all[1] : Steps{});
        };
        if (!word.takes_more) return of(std::move(given));
        for (size_t i = 1; i < given.size(); ++i) given[0] = of({given[0], given[i]});
        return given[0];
    }

    static Steps defined(std::string_view definition, int column, const std::vector<Steps>& arguments) {
        return Parser(definition, arguments, column).equation();
    }

    std::vector<FormulaToken> tokens_;
    std::span<const Steps> arguments_;
    size_t at_ = 0, depth_ = 0;
    bool in_bars_ = false;
};

}  // namespace

std::vector<FormulaStep> parse_formula(std::string_view text) {
    if (text.size() > limits::formula_bytes)
        refuse_formula(1, fmt::format("the formula is longer than {} bytes", limits::formula_bytes));
    Steps steps = Parser(text).equation();
    if (as_constant(steps)) refuse_formula(1, "the formula does not depend on x, y or z");
    int stack = 0;
    for (const FormulaStep& step : steps) {
        stack += step.kind <= Step::constant ? 1 : step.kind <= Step::floor ? 0 : -1;
        if (stack > FormulaStep::max_stack) refuse_formula(1, "the formula is nested too deeply");
    }
    return steps;
}

}  // namespace halation

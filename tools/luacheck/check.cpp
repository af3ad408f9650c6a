// luacheck [--untyped] [--no-modules] FILE…
//
// Each `.d.luau` file declares an API, and the `.lua` files are checked against them. What they require is read for its
// types, but reported on only if it is among them.
//   --untyped     reports only syntax, lints, unknown globals and unknown modules
//   --no-modules  takes whatever is required as `any`

#include <Luau/BuiltinDefinitions.h>
#include <Luau/Frontend.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>

namespace fs = std::filesystem;

namespace {

std::optional<std::string> contents(const fs::path& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file || !fs::is_regular_file(path)) return std::nullopt;
    std::ostringstream text;
    text << file.rdbuf();
    return text.str();
}

std::string needed_contents(const fs::path& path) {
    if (auto text = contents(path)) return *text;
    throw std::runtime_error("cannot read " + path.string());
}

// One name for a file, however it is reached.
std::string module_name(const fs::path& path) {
    return fs::absolute(path).lexically_normal().lexically_relative(fs::current_path()).string();
}

struct Sources : Luau::FileResolver, Luau::ConfigResolver {
    static constexpr const char* anything = "<any>";
    bool follows_requires = true;
    mutable std::map<fs::path, Luau::Config> configs;

    std::optional<Luau::SourceCode> readSource(const Luau::ModuleName& name) override {
        auto text = name == anything ? "return nil :: any" : contents(name);
        if (!text) return std::nullopt;
        return Luau::SourceCode{*text, Luau::SourceCode::Module};
    }

    // Only Luau's own spellings resolve, since editors know no others.
    std::optional<Luau::ModuleInfo> resolveModule(
        const Luau::ModuleInfo* from, Luau::AstExpr* argument, const Luau::TypeCheckLimits& limits) override {
        if (!follows_requires) return Luau::ModuleInfo{anything};
        const auto* literal = argument->as<Luau::AstExprConstantString>();
        if (!from || !literal) return std::nullopt;
        const std::string written(literal->value.data, literal->value.size);
        const std::string first = written.substr(0, written.find('/'));

        std::string path;
        if (first == "." || first == "..") {
            // To Luau's tools, an `init.lua` stands in the place of its folder.
            const fs::path file = from->name, folder = file.parent_path();
            path = ((file.filename() == "init.lua" ? folder.parent_path() : folder) / written).string();
        } else if (first[0] == '@') {
            const auto* alias = getConfig(from->name, limits).aliases.find(first.substr(1));
            if (!alias) return std::nullopt;
            path = (fs::path(alias->configLocation) / alias->value).string() + written.substr(first.size());
        } else {
            return std::nullopt;
        }
        for (const char* ending : {".lua", "/init.lua", ""}) {
            if (fs::is_regular_file(path + ending)) return Luau::ModuleInfo{module_name(path + ending)};
        }
        return Luau::ModuleInfo{module_name(path + ".lua")};
    }

    const Luau::Config& getConfig(const Luau::ModuleName& name, const Luau::TypeCheckLimits&) const override {
        return config_in(fs::absolute(name).lexically_normal().parent_path());
    }

    // Each `.luaurc` adds to those of the folders above.
    const Luau::Config& config_in(const fs::path& folder) const {
        if (auto known = configs.find(folder); known != configs.end()) return known->second;
        Luau::Config config = folder.has_relative_path() ? config_in(folder.parent_path()) : Luau::Config();
        if (auto text = contents(folder / ".luaurc")) {
            Luau::ConfigOptions options;
            options.aliasOptions = Luau::ConfigOptions::AliasOptions{folder.string(), true};
            if (auto error = Luau::parseConfig(*text, config, options)) {
                throw std::runtime_error((folder / ".luaurc").string() + ": " + *error);
            }
        }
        config.mode = Luau::Mode::Strict;
        return configs[folder] = config;
    }
};

bool needs_no_types(const Luau::TypeError& error) {
    const auto* symbol = Luau::get<Luau::UnknownSymbol>(error);
    return (symbol && symbol->context == Luau::UnknownSymbol::Binding) || Luau::get<Luau::SyntaxError>(error) ||
           Luau::get<Luau::UnknownRequire>(error);
}

bool names_imported_type(const Luau::TypeError& error) {
    const auto* symbol = Luau::get<Luau::UnknownSymbol>(error);
    return symbol && symbol->name.find('.') != std::string::npos;
}

// Returns how many problems it printed.
int run(const std::vector<std::string>& arguments) {
    Sources sources;
    bool typed = true;
    std::vector<std::string> definitions, scripts;
    for (const auto& argument : arguments) {
        if (argument == "--untyped") typed = false;
        else if (argument == "--no-modules") sources.follows_requires = false;
        else if (fs::path(argument).extension() == ".luau") definitions.push_back(argument);
        else scripts.push_back(module_name(argument));
    }

    int problems = 0;
    const auto report = [&](const std::string& file, const Luau::Location& place, const std::string& message) {
        std::cout << file << ':' << place.begin.line + 1 << ':' << place.begin.column + 1 << ": " << message << '\n';
        problems++;
    };

    Luau::FrontendOptions options;
    options.runLintChecks = true;
    Luau::Frontend frontend(&sources, &sources, options);
    frontend.setLuauSolverMode(Luau::SolverMode::New);
    auto& globals = frontend.globals;
    Luau::registerBuiltinGlobals(frontend, globals);
    for (const auto& file : definitions) {
        const auto loaded = frontend.loadDefinitionFile(globals, globals.globalScope, needed_contents(file), file, false);
        if (loaded.success) continue;
        for (const auto& error : loaded.parseResult.errors) report(file, error.getLocation(), error.getMessage());
        if (loaded.module) {
            for (const auto& error : loaded.module->errors) report(file, error.location, Luau::toString(error));
        }
        throw std::runtime_error(file + " does not load");
    }
    Luau::freeze(globals.globalTypes);

    for (const auto& file : scripts) {
        needed_contents(file);
        frontend.check(file);
        // What `check` returns depends on whether an earlier file required this one.
        const auto result = frontend.getCheckResult(file, false).value();
        if (!result.timeoutHits.empty()) throw std::runtime_error(file + " took too long");
        for (const auto& error : result.errors) {
            if (!sources.follows_requires && names_imported_type(error)) continue;
            if (typed || needs_no_types(error)) report(file, error.location, Luau::toString(error));
        }
        for (const auto& lints : {result.lintResult.errors, result.lintResult.warnings}) {
            for (const auto& lint : lints) report(file, lint.location, lint.text);
        }
    }
    return problems;
}

}  // namespace

int main(int count, char** arguments) {
    try {
        const int problems = run({arguments + 1, arguments + count});
        if (problems == 0) return 0;
        std::cerr << "luacheck: " << problems << " to fix\n";
    } catch (const std::exception& error) {
        std::cerr << "luacheck: " << error.what() << '\n';
    }
    return 1;
}

// A warning or an error of ours, which clang prints as it does its own.
#pragma once

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>

namespace memprof {

class Message : public llvm::DiagnosticInfo {
public:
    Message(llvm::DiagnosticSeverity severity, const llvm::Twine &text)
        : DiagnosticInfo(kind(), severity), text(text.str()) {}

    void print(llvm::DiagnosticPrinter &printer) const override {
        printer << "memprof: " << text;
    }

private:
    static int kind() {
        static const int kind = llvm::getNextAvailablePluginDiagnosticKind();
        return kind;
    }
    std::string text;
};

} // namespace memprof

// The part of a case that needs a Vulkan device.
#pragma once

#include "test_spv/harness/case_file.hpp"
#include "test_spv/support/spirv.hpp"

struct Judgement {
    enum Kind {
        AGREES,
        DISAGREES,
        NOT_JUDGED, // because of the module
        NO_DEVICE,  // or none with the features that the module needs
    };
    Kind kind;
    std::string why;
    std::string reason = ""; // the runner's name for it, with which `why` starts
};

// Whether the flags leave what `input` computes as it was.
Judgement judge_rewrite(const Words &input, const Strings &flags, const Expectations &run);

Judgement judge_pair(const Words &reference, const Words &output, const Expectations &run);

// Whether `module` leaves the words that the case expects.
Judgement judge_words(const Words &module, const Expectations &run);

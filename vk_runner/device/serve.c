/* The main loop of the device process: answers requests until the parent closes the socket. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "vk_runner/device/channel.h"
#include "vk_runner/device/device.h"
#include "vk_runner/util.h"

/* Globals, because device_fail must reach them from anywhere. The process has one of each. */
static int parent;
static Device device;

typedef struct {
    Job job;
    Program program;
    VEC(Pipeline) pipelines;
    ArenaScope scope; /* holds the job's parts, and all that is allocated for it */
} Loaded;

static void send_reply(Reply *reply)
{
    memcpy(reply->layer_message, device.layer_message, TEXT_SIZE);
    device.layer_message[0] = '\0';
    if (!channel_send(parent, reply, sizeof *reply))
        _exit(0);
}

static void receive(void *data, size_t size)
{
    if (!channel_receive(parent, data, size))
        _exit(0);
}

/* The sender's pointers mean nothing here, but the sizes do. */
static void receive_parts(Span *parts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        void *data = arena_alloc_uninitialized(device.arena, parts[i].size);
        receive(data, parts[i].size);
        parts[i].data = data;
    }
}

void device_fail(ReplyStatus status, const char *format, ...)
{
    Reply reply = {.status = status, .last = true};
    FORMAT_ARGUMENTS(reply.text, TEXT_SIZE, format);
    send_reply(&reply);
    _exit(0);
}

void device_check(VkResult result, const char *call)
{
    if (result != VK_SUCCESS)
        device_fail(REPLY_REJECTED, "%s failed with VkResult %d", call, result);
}

static void unload(Loaded *loaded)
{
    for (uint32_t i = 0; i < loaded->pipelines.count; i++)
        pipeline_destroy(&device, &loaded->pipelines.items[i]);
    if (loaded->program.job) {
        render_pass_destroy(&device, &loaded->program);
        descriptors_destroy(&device, &loaded->program);
        if (!loaded->job.is_for_statistics)
            resources_destroy(&device, &loaded->program);
    }
    if (loaded->scope.arena)
        arena_close_scope(loaded->scope);
}

static void load(Loaded *loaded, const Job *header, Reply *reply)
{
    unload(loaded);
    *loaded = (Loaded){.job = *header, .scope = arena_open_scope(device.arena)};
    Job *job = &loaded->job;
    receive_parts(job->parts, PART_COUNT);
    ExtensionSet extensions;
    if (!device_supports(&device, job, &extensions, reply->text)) {
        reply->status = REPLY_UNSUPPORTED;
        return;
    }
    device_prepare(&device, &extensions, job);
    Program *program = &loaded->program;
    program->job = job;
    program->resources = job->parts[PART_RESOURCES].data;
    program->resource_count = JOB_COUNT(job, PART_RESOURCES, Resource);
    descriptors_create_layout(&device, program);
    if (!job->is_for_statistics) {
        resources_create(&device, program);
        descriptors_create_sets(&device, program);
        samples_prepare(&device, program);
    }
    if (stage_draws(job->stage))
        render_pass_create(&device, program);
    reply->address = device.address;
}

static void compile(Loaded *loaded, PipelineCode code, Reply *reply)
{
    receive_parts(code.parts, CODE_PART_COUNT);
    Pipeline pipeline = {0};
    reply->seconds = pipeline_create(&device, &loaded->program, &code, &pipeline);
    VEC_PUSH(device.arena, loaded->pipelines, pipeline);
}

static const Pipeline *pipeline_at(const Loaded *loaded, uint32_t number)
{
    if (number >= loaded->pipelines.count)
        device_fail(REPLY_REJECTED, "the job has no pipeline %u", number);
    return &loaded->pipelines.items[number];
}

static void answer_requests(void *data)
{
    const RunnerConfig *config = data;
    Loaded loaded = {0};
    MachineCode code;
    for (;;) {
        Request request;
        receive(&request, sizeof request);
        if (!device.instance)
            instance_create(&device, config->validation_layer);
        Reply reply = {.status = REPLY_OK};
        switch (request.kind) {
        case REQUEST_LIST:
            instance_list_devices(&device, reply.text);
            break;
        case REQUEST_OPEN:
            instance_select_device(&device, config->device);
            snprintf(reply.text, TEXT_SIZE, "%s", device.properties.deviceName);
            break;
        case REQUEST_LOAD:
            load(&loaded, &request.job, &reply);
            break;
        case REQUEST_COMPILE:
            compile(&loaded, request.code, &reply);
            break;
        case REQUEST_STATISTICS:
            statistics_read(&device, loaded.job.stage, pipeline_at(&loaded, request.pipeline),
                            &code);
            break;
        case REQUEST_RUN:
            receive(device.mapped, loaded.job.memory_size);
            reply.seconds = commands_run(&device, &loaded.program,
                                         pipeline_at(&loaded, request.pipeline), request.launch);
            break;
        }
        send_reply(&reply);
        if (request.kind == REQUEST_STATISTICS)
            channel_send(parent, &code, sizeof code);
        if (request.kind == REQUEST_RUN)
            channel_send(parent, device.mapped, loaded.job.memory_size);
    }
}

void device_serve(int socket, RunnerConfig config)
{
    parent = socket;
    context_init(&device.context);
    device.arena = &device.context.scratch;
    context_try(&device.context, answer_requests, &config);
    device_fail(REPLY_REJECTED, "%s", device.context.error);
}

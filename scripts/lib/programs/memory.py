"""Features about memory: what may be said of a pointer, an access or the bytes behind them."""

from .assembly import (
    FLOAT,
    INT,
    PHYSICAL,
    UINT,
    VIEWS,
    WORDS,
    Pointer,
    Type,
    Value,
    buffer_of,
    matrix,
    vector,
)
from .program import Feature, Program

UCHAR, USHORT, HALF = Type("uchar"), Type("ushort"), Type("half")


class Matrices(Feature):
    """Row-major and column-major matrices behind a buffer address, as one more variable."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        columns, rows = self.dice.choice(((2, 2), (2, 2), (4, 2), (2, 4)))
        order, length = ("RowMajor", columns) if program.chance(0.8) else ("ColMajor", rows)
        block = buffer_of(matrix(columns, rows), 2, order, f"MatrixStride {4 * length}")
        self.load_address = program.add_address(block)

    def enter(self, function: str) -> None:
        program, root = self.program, self.load_address()
        if function == "%main":  # The runner's floats are not integers.
            for i in range(2):
                place = program.element(root, self.out.constant(UINT, i))
                self.out.emit("Store", place, program.constant(place.type))
        program.variables.append(root)
        program.searched.append(root)


class Qualifiers(Feature):
    """A buffer that is volatile or coherent, in one of the ways that SPIR-V has to say so."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.said_by = self.dice.choice(
            ("member", "variable", "address", "address", "parameter", "parameter", "operand")
        )
        self.qualifiers = self.dice.choice((["Volatile"], ["Volatile", "Coherent"], ["Coherent"]))
        self.parameter: Pointer | None = None
        self.root: Pointer | None = None  # in the current function
        on_members = self.qualifiers if self.said_by in ("member", "address") else []
        block = buffer_of(UINT, 4, *on_members)
        if self.said_by == "address":
            self.load_address = program.add_address(block)
        else:
            on_variable = self.qualifiers if self.said_by == "variable" else []
            self.buffer = program.add_buffer(block, program.new_binding(), *on_variable)
        if self.said_by == "parameter":
            self.out.require("VariablePointersStorageBuffer")
        program.more_statements[self.access] = 10

    def parameters(self) -> list[Value]:
        if self.said_by != "parameter":
            return []
        self.parameter = Pointer(self.out.fresh("parameter"), self.buffer.type, "StorageBuffer")
        self.out.decorate(self.parameter, "Aliased", *self.qualifiers)
        self.program.fixed_arguments[self.parameter] = self.buffer
        return [self.parameter]

    def enter(self, function: str) -> None:
        if self.said_by == "address":
            self.root = self.load_address()
            self.program.searched.append(self.root)
        elif self.said_by == "parameter":
            self.root = None if function == "%main" else self.parameter
        else:
            self.root = self.buffer

    def access(self) -> None:
        """Loads and stores of one word, most of which plain memory would not need."""
        if not self.root:
            return
        program, out = self.program, self.out
        operand = ["Volatile"] if self.said_by == "operand" else []
        quality = (operand or self.qualifiers)[0]
        place = program.element(self.root, program.index(4))
        opcodes = self.dice.choices(("Load", "Store"), k=self.dice.randint(1, 3))
        for opcode in opcodes:
            if opcode == "Store":
                out.emit("Store", place, program.any(UINT, 0), *operand)
            else:
                program.values.append(out.op("Load", UINT, place, *operand))
        for opcode in sorted(set(opcodes)):
            if quality == "Volatile":
                program.claim(f"Volatile Op{opcode}", opcodes.count(opcode))
            elif opcode == "Store":
                program.claim("Coherent OpStore")


class MemoryModel(Feature):
    """Vulkan's memory model, in which an access itself makes memory available or visible."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.out.require("VulkanMemoryModel", "SPV_KHR_vulkan_memory_model")
        self.out.memory_model = "Vulkan"
        self.incoming = program.add_buffer(WORDS, program.new_binding())
        self.outgoing = program.add_buffer(WORDS, program.new_binding())
        self.scope = self.out.constant(UINT, self.dice.choice((2, 5)))  # Workgroup, QueueFamily
        program.more_statements.update({self.receive: 5, self.send: 5})

    def receive(self) -> None:
        """A load's visibility operation also serves the loads after it."""
        program, out = self.program, self.out
        place = program.element(self.incoming, program.index(4))
        word = out.op("Load", UINT, place, "MakePointerVisible|NonPrivatePointer", self.scope)
        if program.chance(0.6):
            word = out.op("Load", UINT, place, "NonPrivatePointer")
        program.claim("MakePointerVisible OpLoad", value=word)

    def send(self) -> None:
        program, out = self.program, self.out
        place = program.element(self.outgoing, program.index(4))
        word = program.any(UINT, 1)
        if program.chance(0.5):
            out.emit("Store", place, word, "NonPrivatePointer")
        out.emit("Store", place, word, "MakePointerAvailable|NonPrivatePointer", self.scope)
        program.claim("MakePointerAvailable OpStore")


class SubgroupScope(Feature):
    """Atomics at Subgroup scope, for which alone the module declares a capability."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.out.require("GroupNonUniform")
        program.atomic_scope = 3
        program.more_statements[program.synchronize] = 6


class NarrowIntegers(Feature):
    """The same memory as bytes and as 16-bit words, in two buffers or through a cast address.

    Without Int8 and Int16, such a value can only be loaded, stored and converted.
    """

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.out.require("StorageBuffer8BitAccess", "StorageBuffer16BitAccess")
        self.out.require("SPV_KHR_8bit_storage")
        if program.chance(0.3):
            self.out.require("Int8", "Int16")
        self.blocks = self.dice.sample([buffer_of(UCHAR, 8), buffer_of(USHORT, 4)], 2)
        self.has_addresses = program.chance(0.5)
        self.views: list[Pointer] = []
        if self.has_addresses:
            self.load_address = program.add_address(self.blocks[0], declared_ahead=True)
            self.other_address = program.address_type(self.blocks[1], declared_ahead=True)
        else:
            binding = program.new_binding()
            self.views = [program.add_buffer(block, binding, "Aliased") for block in self.blocks]
        program.sources.append(self.load)
        program.more_statements[self.store] = 8

    def enter(self, function: str) -> None:
        if self.has_addresses:
            first = self.load_address()
            cast = self.out.op("Bitcast", self.other_address, first)
            self.views = [first, Pointer(cast.id, self.blocks[1], PHYSICAL)]

    def place(self) -> Pointer:
        return self.program.element(self.dice.choice(self.views), self.program.index(4))

    def load(self) -> Value:
        place = self.place()
        widening = self.dice.choice(("UConvert", "SConvert"))
        return self.out.op(widening, UINT, self.out.op("Load", place.type, place))

    def store(self) -> None:
        place = self.place()
        self.out.emit("Store", place, self.out.op("UConvert", place.type, self.program.any(UINT)))
        self.program.observe(self.load())


class Halves(Feature):
    """16-bit floats in a buffer. Only a store may use a conversion that has a rounding mode."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.out.require("StorageBuffer16BitAccess")
        self.has_arithmetic = program.chance(0.6)
        if self.has_arithmetic:
            self.out.require("Float16")
        self.buffer = program.add_buffer(buffer_of(HALF, 4), program.new_binding())
        program.more_statements[self.store_and_load] = 8

    def store_and_load(self) -> None:
        program, out = self.program, self.out
        place = program.element(self.buffer, program.index(4))
        narrowed = out.op("FConvert", HALF, out.op("ConvertUToF", FLOAT, self.small_number()))
        if program.chance(0.7):
            out.decorate(narrowed, f"FPRoundingMode {self.dice.choice(('RTE', 'RTZ'))}")
        out.emit("Store", place, narrowed)
        loaded = out.op("Load", HALF, place)
        if self.has_arithmetic and program.chance(0.6):
            loaded = out.op(self.dice.choice(("FAdd", "FMul")), HALF, loaded, loaded)
        program.observe(out.op("FConvert", FLOAT, loaded))

    def small_number(self) -> Value:
        """One whose square a half holds exactly."""
        return self.program.masked(self.program.any(UINT, 1), 31)


class WorkgroupBlocks(Feature):
    """Workgroup blocks, which all share one storage. Their capability may be only implied."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        out = self.out
        out.version = max(out.version, 4)
        access = self.dice.choice(("", "8BitAccess", "16BitAccess"))
        out.require(f"WorkgroupMemoryExplicitLayout{access}KHR")
        out.require("SPV_KHR_workgroup_memory_explicit_layout")
        program.may_add_workgroup_variables = False
        self.views = [program.add_global(view, "Workgroup") for view in self.dice.sample(VIEWS, 2)]
        program.shared += self.views
        blocks = list(self.views)
        if program.chance(0.3):  # Only the initializer of a third, unused block clears them.
            null = Value(out.declare(f"OpConstantNull {out.type(WORDS)}", "c"), WORDS)
            blocks.append(program.add_global(WORDS, "Workgroup", null))
        else:
            program.uninitialized.append(self.views[0])
        for view in blocks:
            out.decorate(out.type(view.type), "Block")
            out.decorate(view, "Aliased")
        program.more_statements[self.read_a_view] = 6

    def read_a_view(self) -> None:
        place = self.program.place(self.dice.choice(self.views), UINT)
        self.program.observe(self.out.op("Load", UINT, place))


class Images(Feature):
    """A sampled image and, where one invocation runs, two aliases of a storage image."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.out.require("ImageQuery")
        self.texture = self.add_image("1 Unknown", program.new_binding())
        program.sources += [self.fetch, self.width]
        if program.is_alone:
            binding = program.new_binding()
            self.storage = [self.add_image("2 R32ui", binding, "Aliased") for _ in range(2)]
            program.sources.append(self.read)
            program.more_statements[self.write] = 8

    def add_image(self, use: str, binding: int, *decorations: str) -> Pointer:
        type_ = self.out.opaque(f"OpTypeImage {self.out.type(UINT)} 2D 0 0 0 {use}")
        variable = self.program.add_global(type_, "UniformConstant")
        self.out.decorate(variable, "DescriptorSet 0", f"Binding {binding}", *decorations)
        return variable

    def image(self, variable: Pointer) -> Value:
        return self.out.op("Load", variable.type, variable)

    def coordinate(self) -> Value:
        x = self.out.op("Bitcast", INT, self.program.masked(self.program.input_word(), 1))
        return self.out.op("CompositeConstruct", vector(INT, 2), x, self.out.constant(INT, 1))

    def texel(self, opcode: str, variable: Pointer, *operands: object) -> Value:
        image, where = self.image(variable), self.coordinate()
        texel = self.out.op(opcode, vector(UINT, 4), image, where, *operands)
        return self.out.op("CompositeExtract", UINT, texel, 0)

    def fetch(self) -> Value:
        level = self.out.constant(INT, self.dice.randrange(2))
        return self.texel("ImageFetch", self.texture, "Lod", level)

    def width(self) -> Value:
        level = self.out.constant(INT, self.dice.randrange(2))
        size = self.out.op("ImageQuerySizeLod", vector(UINT, 2), self.image(self.texture), level)
        return self.out.op("CompositeExtract", UINT, size, 0)

    def read(self) -> Value:
        return self.texel("ImageRead", self.dice.choice(self.storage))

    def write(self) -> None:
        program, out = self.program, self.out
        before, word = self.read(), program.any(UINT, 1)
        texel = out.op("CompositeConstruct", vector(UINT, 4), *[word] * 4)
        out.emit("ImageWrite", self.image(self.dice.choice(self.storage)), self.coordinate(), texel)
        program.observe(program.mix(before, self.read()))

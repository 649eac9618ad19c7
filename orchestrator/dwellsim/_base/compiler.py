"""What dwellsim adds to numba, which takes a third off the time that compiling takes."""

# Numba has no types for its extensions.
# mypy: disable-error-code="no-untyped-call, untyped-decorator, override"

from typing import Any

from numba import extending
from numba.core import cgutils, codegen, compiler, types
from numba.core.typing.templates import AttributeTemplate

from dwellsim._base.memory import garbage_uncollected


class Reference(types.Type):
    """The address of a named tuple. The tuple itself would take seven arguments for each array."""

    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(target.instance_class.__name__)

    @property
    def key(self) -> Any:
        return self.target


def pass_by_reference(kind: type) -> None:
    """Have kernels take a class of named tuple as a `Reference`."""
    as_tuple = extending.typeof_impl.dispatch(tuple)
    extending.typeof_impl.register(kind)(lambda value, context: Reference(as_tuple(value, context)))


@extending.register_model(Reference)
class _Model(extending.models.PrimitiveModel):
    def __init__(self, models: Any, kind: Reference) -> None:
        super().__init__(models, kind, models.lookup(kind.target).get_value_type().as_pointer())


@extending.unbox(Reference)
def _unbox(kind: Reference, value: Any, context: Any) -> Any:
    native = context.unbox(kind.target, value)
    address = cgutils.alloca_once_value(context.builder, native.value)
    return extending.NativeValue(address, native.is_error, native.cleanup)


@extending.infer_getattr
class _Fields(AttributeTemplate):
    key = Reference

    def generic_resolve(self, kind: Reference, name: str) -> Any:
        return kind.target[kind.target.fields.index(name)]


@extending.lower_getattr_generic(Reference)
def _field(context: Any, builder: Any, kind: Reference, address: Any, name: str) -> Any:
    return builder.load(cgutils.gep_inbounds(builder, address, 0, kind.target.fields.index(name)))


class _CalleeLibrary(codegen.JITCodeLibrary):
    """Code that is optimised and turned into machine code only as a part of its callers."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # The copy that callers get, with its functions intact.
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"
        super()._finalize_final_module()


class EntryCompiler(compiler.Compiler):
    """For a kernel that Python calls."""

    def compile_extra(self, function: Any) -> Any:
        with garbage_uncollected():
            return super().compile_extra(function)


class CalleeCompiler(EntryCompiler):
    """For a kernel that another calls. Numba would build it once more at each level of calls."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _CalleeLibrary(self.state.targetctx.codegen(), function.__name__)
        return super().compile_extra(function)

"""Rewrites statements, and the functions that they define."""

import ast
import copy
import itertools
from typing import Any

from .operands import ExpressionRewriter
from .syntax import (
    FLOW,
    FRAME,
    LOAD,
    NO_ARGUMENTS,
    SCOPES,
    as_branches,
    at,
    blocks_of,
    call,
    do,
    may_jump,
    name_bound_by,
    names_bound_by,
    only_if,
    parameters_of,
    path,
    tests_type,
    walk_scope,
    when,
)

Block = list[ast.stmt]
SITES = itertools.count(1)


class FunctionRewriter(ExpressionRewriter):
    """It leaves the tree that it is given as it is."""

    def function_body(self, definition: Any, body: Block) -> Block:
        nodes = list(walk_scope(body))
        declared = {
            kind: {name for node in nodes if isinstance(node, kind) for name in node.names}
            for kind in (ast.Global, ast.Nonlocal)
        }
        own = {*parameters_of(definition.args), *filter(None, map(name_bound_by, nodes))}
        own -= declared[ast.Global]
        self.has_frame = any(
            isinstance(node, ast.NamedExpr | ast.Raise | ast.Global | ast.Nonlocal)
            or (isinstance(node, ast.stmt) and any(blocks_of(node)))
            or (isinstance(node, SCOPES) and self.assigns_outwards(node))
            for node in nodes
        )
        self.variables = (self.variables - declared[ast.Global]) | own

        self.assigned_globals = self.assigned_globals | declared[ast.Global]
        if not self.has_frame:
            return self.block(body)
        after_return = [node for node in nodes if isinstance(node, SCOPES)]
        after_return += [one for node in nodes for one in getattr(node, "finalbody", ())]
        # A closure over all variables gives their cells, through which the frame sets them.
        every = at(definition, ast.Tuple([path(definition, name) for name in sorted(own)], LOAD))
        holder = at(definition, ast.Lambda(NO_ARGUMENTS, every))
        outer, lasting = (
            tuple(map(self.mangled, names & own))
            for names in (declared[ast.Nonlocal], self.names_in(after_return))
        )
        frame = call(definition, f"{FLOW}.Frame", holder, outer, lasting)
        return [
            *(at(definition, kind(sorted(names))) for kind, names in declared.items() if names),
            at(definition, ast.Assign([at(definition, ast.Name(FRAME, ast.Store()))], frame)),
            *self.block(body),
            at(body[-1], ast.Return(call(body[-1], f"{FRAME}.finish"))),
        ]

    @staticmethod
    def assigns_outwards(scope: ast.AST) -> bool:
        """Then the frame must tell the tracer that the variables are new in each call."""
        return any(isinstance(node, ast.Nonlocal) for node in ast.walk(scope))

    @staticmethod
    def names_in(nodes: list[Any]) -> set[str]:
        return {one.id for node in nodes for one in ast.walk(node) if isinstance(one, ast.Name)}

    def block(self, statements: Block) -> Block:
        result: Block = []
        current = result
        for statement in statements:
            rewrite = getattr(self, f"rewrite_{type(statement).__name__}", self.rewrite_plain)
            current += rewrite(statement)
            if self.has_frame and statement is not statements[-1] and may_jump(statement):
                current = [at(statement, ast.Pass())]
                result.append(when(statement, call(statement, f"{FRAME}.goes_on"), current))
        return result

    def announce(self, model: ast.AST, binders: list[Any]) -> Block:
        names = names_bound_by(binders) if self.has_frame else []
        return [do(model, f"{FRAME}.assigns", *map(self.mangled, names))] if names else []

    def rewrite_plain(self, node: ast.stmt) -> Block:
        return [*self.announce(node, [node]), self.children(node)]

    def rewrite_Expr(self, node: ast.Expr) -> Block:
        return [self.children(node)]

    def rewrite_Global(self, node: ast.stmt) -> Block:
        return [at(node, ast.Pass())]

    rewrite_Nonlocal = rewrite_Global

    def rewrite_ClassDef(self, node: ast.stmt) -> Block:
        return [*self.announce(node, [node]), node]

    rewrite_AsyncFunctionDef = rewrite_ClassDef

    def rewrite_FunctionDef(self, node: ast.FunctionDef) -> Block:
        if any(isinstance(one, ast.Yield | ast.YieldFrom) for one in walk_scope(node.body)):
            self.global_names |= self.names_in([node]) - self.variables
            return self.rewrite_ClassDef(node)
        made = copy.copy(node)
        made.args = self.children(node.args)
        made.decorator_list = [self.visit(one) for one in node.decorator_list]
        # Naming the runtime marks the function as rewritten.
        mark = at(node, ast.Expr(path(node, FLOW)))
        made.body = [mark, *copy.copy(self).function_body(node, node.body)]
        return [*self.announce(node, [node]), made]

    def rewrite_AnnAssign(self, node: ast.AnnAssign) -> Block:
        return self.rewrite_plain(
            at(node, ast.Assign([node.target], node.value)) if node.value else at(node, ast.Pass())
        )

    def rewrite_AugAssign(self, node: ast.AugAssign) -> Block:
        made, target = self.children(node), node.target
        if isinstance(target, ast.Name):
            old = call(node, f"{FLOW}.updating", self.visit(path(target, target.id)))
            return [*self.announce(node, [target]), at(node, ast.Assign([target], old)), made]
        if isinstance(target, ast.Attribute):
            owner = call(node, f"{FLOW}.Attributes", self.visit(target.value))
            made.target = at(
                target,
                ast.Subscript(
                    owner, at(target, ast.Constant(self.mangled(target.attr))), ast.Store()
                ),
            )
        return [made]

    def rewrite_Assert(self, node: ast.Assert) -> Block:
        said = [self.visit(at(node, ast.Lambda(NO_ARGUMENTS, node.msg)))] if node.msg else []
        test = call(node, f"{FLOW}.holds", self.condition(node.test), ast.unparse(node.test), *said)
        return [at(node, ast.Assert(test, node.msg and self.visit(node.msg)))]

    def rewrite_Return(self, node: ast.Return) -> Block:
        value = node.value and self.visit(node.value)
        return [
            do(node, f"{FRAME}.return_", value) if self.has_frame else at(node, ast.Return(value))
        ]

    def rewrite_Break(self, node: ast.Break) -> Block:
        return [do(node, f"{FRAME}.break_")]

    def rewrite_Continue(self, node: ast.Continue) -> Block:
        return [do(node, f"{FRAME}.continue_")]

    def rewrite_Raise(self, node: ast.Raise) -> Block:
        if node.exc is None:
            return [node]
        now = at(node, ast.Raise(path(node, f"{FRAME}.exception"), node.cause))
        return [
            when(
                node,
                call(node, f"{FRAME}.raises_now", self.as_message(self.visit(node.exc))),
                [now],
            )
        ]

    def choice(self, node: ast.stmt, condition: ast.expr, first: Block, second: Block) -> Block:
        return [
            when(node, call(node, f"{FLOW}.begin_choice", condition), self.block(first)),
            when(node, call(node, f"{FLOW}.otherwise"), self.block(second)),
            do(node, f"{FRAME}.end_if"),
        ]

    def rewrite_If(self, node: ast.If) -> Block:
        return self.choice(node, self.condition(node.test), node.body, node.orelse)

    def assigned_in(self, loop: ast.stmt) -> tuple[tuple[str, str], ...]:
        """Each as a variable, and its attribute or an empty string."""
        found = {(name, "") for name in names_bound_by([loop])}
        for node in walk_scope([loop]):
            match node:
                case ast.Attribute(ast.Name(owner), name, ast.Store()):
                    found.add((owner, name))
        return tuple((self.mangled(name), self.mangled(part)) for name, part in sorted(found))

    def loop(self, node: ast.For | ast.While, site: int, has_round: ast.expr, head: Block) -> Block:
        stop = at(node, ast.If(has_round, [at(node, ast.Pass())], [at(node, ast.Break())]))
        again = call(node, f"{FRAME}.starts_again", site)
        handler = at(node, ast.If(again, [at(node, ast.Pass())], [at(node, ast.Raise())]))
        caught = at(node, ast.ExceptHandler(path(node, f"{FLOW}.ANY_ERROR"), None, [handler]))
        attempt = at(node, ast.Try([stop, *head, *self.block(node.body)], [caught], [], []))
        rounds = at(node, ast.While(at(node, ast.Constant(True)), [attempt], []))
        end = call(node, f"{FRAME}.end_loop")
        return [
            rounds,
            *(
                self.choice(node, end, node.orelse, [])
                if node.orelse
                else [at(node, ast.Expr(end))]
            ),
        ]

    def rewrite_For(self, node: ast.For) -> Block:
        site = next(SITES)
        begin = do(node, f"{FRAME}.begin_for", self.visit(node.iter), site, self.assigned_in(node))
        take = at(node, ast.Assign([self.visit(node.target)], path(node, f"{FRAME}.loop.item")))
        head = [*self.announce(node, [node.target]), take]
        return [begin, *self.loop(node, site, call(node, f"{FRAME}.loop.advance"), head)]

    def rewrite_While(self, node: ast.While) -> Block:
        site = next(SITES)
        test = only_if(node, call(node, f"{FRAME}.loop.needs_test"), self.condition(node.test))
        begin = do(node, f"{FRAME}.begin_while", site, self.assigned_in(node))
        return [begin, *self.loop(node, site, call(node, f"{FRAME}.test", test), [])]

    def closed_block(self, node: ast.AST, site: int, statements: Block) -> Block:
        return [*self.block(statements), do(node, f"{FRAME}.end_block", site)]

    def rewrite_With(self, node: ast.With) -> Block:
        site, made = next(SITES), copy.copy(node)
        made.items = [self.children(item) for item in node.items]
        for item in made.items:
            item.context_expr = call(node, f"{FLOW}.changing", item.context_expr)
        made.body = self.closed_block(node, site, node.body)
        begin = do(node, f"{FRAME}.begin_block", site, False)
        return [
            *self.announce(node, node.items),
            begin,
            made,
            do(node, f"{FRAME}.after_exception", site),
        ]

    def rewrite_Try(self, node: ast.Try) -> Block:
        site, made = next(SITES), copy.copy(node)
        made.body = self.closed_block(node, site, node.body)
        made.handlers = [copy.copy(handler) for handler in node.handlers]
        for handler in made.handlers:
            caught = do(handler, f"{FRAME}.begin_handler", site)
            handler.body = [caught, *self.closed_block(handler, site, handler.body)]
        if node.orelse:
            rest = when(node, call(node, f"{FRAME}.goes_on"), self.block(node.orelse))
            made.orelse = [rest, do(node, f"{FRAME}.end_block", site)]
        if node.finalbody:
            last = [*self.block(node.finalbody), do(node, f"{FRAME}.end_finally", site)]
            made.finalbody = [when(node, call(node, f"{FRAME}.begin_finally", site), last)]
        return [do(node, f"{FRAME}.begin_block", site, bool(node.handlers)), made]

    rewrite_TryStar = rewrite_Try

    def rewrite_Match(self, node: ast.Match) -> Block:
        if branches := as_branches(node):
            return self.block(branches)
        cases = [
            ast.match_case(
                case.pattern, case.guard and self.visit(case.guard), self.block(case.body)
            )
            for case in node.cases
        ]
        patterns = [case.pattern for case in node.cases]
        subject = self.visit(node.subject)
        if any(map(tests_type, walk_scope(patterns))):
            subject = call(node, f"{FLOW}.subject", subject)
        return [*self.announce(node, patterns), at(node, ast.Match(subject, cases))]

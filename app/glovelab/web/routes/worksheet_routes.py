"""Worksheets: /worksheets… is the teacher's side and needs the seed; /worksheet is the student's."""

import re
import secrets
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Request, Response

from glovelab.errors import GloveLabError
from glovelab.pipeline.controls import control_spec
from glovelab.pipeline.settings import Settings
from glovelab.teaching.exercises import by_hand_exercises
from glovelab.teaching.gift import to_gift
from glovelab.teaching.numbers import parse_number
from glovelab.teaching.worksheet import (
    DEFAULT_QUESTIONS,
    SETTINGS,
    Worksheet,
    class_list,
    clean_name,
    worksheet_code,
)
from glovelab.web import error_responses
from glovelab.web.page import render
from glovelab.web.sharing import shared_link

router = APIRouter(include_in_schema=False)

DEFAULT_STUDENTS = "30"


def _query(request: Request) -> dict[str, str]:
    """Return the query, with the values of `questions` joined by commas.

    A form sends one `questions` for each tick, and a link sends them already joined.
    """
    ticked = request.query_params.getlist("questions")
    return dict(request.query_params) | ({"questions": ",".join(ticked)} if ticked else {})


def _sheet_and_students(query: dict[str, str]) -> tuple[Worksheet, list[str]]:
    """Return the worksheet and the class list, for a query that has the teacher's seed."""
    worksheet_code(query.get("sheet_seed", ""))  # the students' code is not enough here
    return Worksheet.from_query(query), class_list(query.get("students", DEFAULT_STUDENTS))


def _attachment_headers(name: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}", "Cache-Control": "no-store"}


@router.get("/worksheets")
def teacher_form(request: Request) -> Response:
    """Render the teacher's form and, once it has been sent, the links to the sheets, key and export."""
    given = _query(request)
    defaults = {"students": DEFAULT_STUDENTS, "questions": ",".join(DEFAULT_QUESTIONS)}
    query = {"sheet_seed": secrets.token_hex(5), **defaults, **given}
    made, problem, status = None, None, 200
    try:
        sheet, students = _sheet_and_students(query)
        if "sheet_seed" in given:
            sheet.questions(students[0])  # refuses a text that is too short for them
            teacher_query = {name: query[name] for name in ("sheet_seed", "students")}
            made = {
                "query": urlencode(teacher_query | sheet.query, safe=","),
                "students": students,
                "sheet": sheet,
                "link": shared_link(request, "/worksheet", {"code": sheet.code, **sheet.query}),
            }
    except GloveLabError as error:
        problem, status = error, error_responses.status_of(error, request)
    fields = [control_spec(name, Settings.model_fields[name]) for name in SETTINGS]
    return render(
        request,
        "teach/worksheets.html",
        status=status,
        query=query,
        made=made,
        problem=problem,
        fields=fields,
        choices=by_hand_exercises(),
    )


@router.get("/worksheets/sheets")
def sheets(request: Request) -> Response:
    """Render every student's sheet."""
    sheet, students = _sheet_and_students(_query(request))
    return render(request, "teach/sheets.html", sheet=sheet, students=students, key=False)


@router.get("/worksheets/key")
def answer_key(request: Request) -> Response:
    """Render every student's sheet with its answers."""
    sheet, students = _sheet_and_students(_query(request))
    return render(request, "teach/sheets.html", sheet=sheet, students=students, key=True)


@router.get("/worksheets/gift")
def gift_export(request: Request) -> Response:
    """Return the questions as a GIFT file, which Moodle imports."""
    sheet, students = _sheet_and_students(_query(request))
    headers = _attachment_headers(f"worksheet-{sheet.code}.gift.txt")
    return Response(to_gift(sheet, students), headers=headers, media_type="text/plain")


@router.get("/worksheet")
def student_form(request: Request) -> Response:
    """Ask who the student is, show their questions, and return their answers as a file."""
    query = _query(request)
    sheet, student = Worksheet.from_query(query), clean_name(query.get("student", ""))
    questions = sheet.questions(student) if student else {}
    typed = {name: query.get(f"answer.{name}", "") for name in questions}
    name, problems = clean_name(query.get("name", "" if student.isdecimal() else student)), {}
    if student and "download" in query:
        problems = _parse_errors(typed) | (
            {} if name else {"name": "Give your name, so that the marks reach you."}
        )
        if not problems:
            body = sheet.answers(student, name, typed).model_dump_json(indent=2) + "\n"
            filename = re.sub(r"\W+", "-", f"answers {name} {sheet.code[:4]}") + ".json"
            return Response(body, headers=_attachment_headers(filename), media_type="application/json")
    return render(
        request,
        "teach/answer.html",
        status=422 if problems else 200,
        sheet=sheet,
        student=student,
        name=name,
        questions=questions,
        typed=typed,
        problems=problems,
    )


def _parse_errors(typed: dict[str, str]) -> dict[str, str]:
    """Return an error message for each answer that is neither blank nor a number, by question.

    A student should hear of an answer that cannot be read before handing it in, and not after.
    """
    problems = {}
    for name, text in typed.items():
        try:
            if text.strip():
                parse_number(text)
        except GloveLabError as error:
            problems[name] = str(error)
    return problems

"""What an agent should do next, for `hai daily --auto`."""

from datetime import date

from domains.terms import Gap
from health_assets.plans.gaps import OpenGap
from health_assets.plans.gate import Gate


def next_actions(day: date, user_id: str, gate: Gate, gaps: list[OpenGap]) -> dict[str, object]:
    again = {
        "after_success": {
            "command_argv": ["hai", "daily", "--skip-pull", "--as-of", str(day), "--auto"]
        }
    }
    actions = [
        *(_intake(each.domain, each.gap) | again for each in gaps),
        *(_propose(d) | again for d in gate.missing),
    ]
    if gate.status == "complete":
        actions.append(_narrate(day))
    actions.sort(key=lambda action: not action["blocking"])
    return {
        "schema_version": "next_actions.v1",
        "as_of_date": day,
        "user_id": user_id,
        "next_actions": [
            {"action_id": f"act_{day}_{user_id}_{number:03d}", **action}
            for number, action in enumerate(actions, 1)
        ],
        "telemetry": {
            "overall_status": gate.status,
            "action_count": len(actions),
            "expected_domains": gate.expected,
            "present_domains": gate.present,
            "missing_domains": gate.missing,
        },
    }


def _intake(domain: str, gap: Gap) -> dict[str, object]:
    # No gap holds up a plan: its domain defers instead.
    return {
        "kind": "intake_required",
        "domain": domain,
        "reason_code": gap.missing_field,
        "priority": gap.priority,
        "blocking": False,
        "safe_to_retry": False,
        "question": gap.field_description,
        "command_root": gap.intake_command.split(),
        "command_template": gap.intake_args_template,
    }


def _propose(domain: str) -> dict[str, object]:
    return {
        "kind": "skill_invocation_required",
        "domain": domain,
        "reason_code": "domain_proposal_missing",
        "priority": 1,
        "blocking": True,
        "safe_to_retry": True,
        "skill": f"hai-{domain}",
        "reads_snapshot_path": f"snapshot.{domain}",
        "produces": f"{domain}_proposal.v1",
        "writeback_command": ["hai", "propose", "--domain", domain, "--proposal-json", "FILE"],
        "writeback_mutation_class": "writes-state",
    }


def _narrate(day: date) -> dict[str, object]:
    today, record = ["hai", "today", "--as-of", str(day)], ["hai", "review", "record"]
    return {
        "kind": "narrate_ready",
        "reason_code": "plan_issued",
        "priority": 1,
        "blocking": False,
        "safe_to_retry": True,
        "skill": "hai-reporting",
        "command_argv": today,
        "reads": [[*today, "--format", "json"]],
        "follow_up_when_user_reports_outcome": {
            "command_root": record,
            "command_argv_template": [*record, "--outcome-json", "FILE"],
        },
        "after_success": None,
    }

import pytest

from domains.registry import DOMAINS
from domains.settings import DomainSettings, setting
from health_assets.settings.load import assignment, flatten, validate
from sources.errors import InputError


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("classify.recovery.sleep_debt_band.mild_min_hours", "8"),
        ("classify.recovery.hrv_band.below_max_ratio", "1.05"),
        ("classify.recovery.training_load_band.absolute_fallback.high_load", "100"),
        ("classify.recovery.readiness_score_penalty.hrv_below", "15"),
        ("classify.running.freshness_band.neutral_max_ratio", "1.6"),
        ("classify.sleep.sleep_quality_band.excellent_min_score", "900"),
        ("classify.stress.body_battery_trend_band.declining_max_delta", "11"),
        ("classify.strength.coverage_band.sparse_max_sessions_28d", "1"),
        ("classify.nutrition.calorie_balance_band.high_deficit_min_kcal", "200"),
        ("classify.nutrition.targets.protein_target_g", "0"),
        ("classify.nutrition.targets.hydration_target_l", "nan"),
        ("policy.recovery.r6_resting_hr_spike_days_threshold", "0"),
        ("policy.sleep.r_chronic_deprivation_nights", "true"),
        ("acwr_method", "median"),
        ("week.monday", '" "'),
    ],
)
def test_nonsense_is_refused_by_its_key(key, value):
    with pytest.raises(InputError) as refusal:
        validate(assignment(key, value), "the settings")
    table, _, name = key.rpartition(".")
    assert table in str(refusal.value)
    assert name in str(refusal.value)


def test_the_defaults_pass_their_own_checks():
    defaults = DomainSettings()
    assert (
        DomainSettings.model_validate(defaults.model_dump()).model_dump() == defaults.model_dump()
    )


def test_each_setting_is_read_by_a_declaration():
    settings = DomainSettings()
    read = {key for d in DOMAINS.values() for when in d.conditions() for key in when.setting_keys()}
    read |= {f"{d.penalty_table}.{key}" for d in DOMAINS.values() for key in d.penalties}
    declared = dict(flatten(settings.model_dump(include={"classify", "policy"})))
    assert all(setting(settings, key) == declared[key] for key in read)
    assert declared.keys() - read == {
        "classify.nutrition.targets.hydration_target_l",  # by a measure
        "policy.sleep.r_chronic_deprivation_hours",  # by a window
        "policy.stress.r_sustained_stress_min_score",  # by a window
        "classify.strength.freshness_band.recent_max_days_since_heavy",  # implied by `fresh`
    }

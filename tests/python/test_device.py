import halation as hl
import pytest


def test_a_gpu_draws_what_the_cpu_does_or_says_why_not(ball):
    options = {"renderer": "path", "size": 16, "spp": 16, "denoise": "off"}
    try:
        found = hl.render(ball, device="cuda", **options).linear
    except hl.Error as error:
        assert "found no GPU" in str(error) or "needs a build with CUDA" in str(error)
    else:
        assert found.mean() == pytest.approx(hl.render(ball, **options).linear.mean(), rel=0.01)


def test_only_the_path_tracer_takes_a_gpu(ball):
    with pytest.raises(ValueError, match="device cuda needs renderer path"):
        hl.render(ball, device="cuda", size=16)

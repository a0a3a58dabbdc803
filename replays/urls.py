from django.urls import path
from django.views.decorators.gzip import gzip_page

from replays.audit import api as audit_api
from replays.audit import asides
from replays.audit import views as audit
from replays.disputes import api as disputes_api
from replays.disputes import views as disputes
from replays.receipts import api as receipts_api
from replays.receipts import views as receipts
from replays.replay import api as replay_api
from replays.replay import views as replay
from replays.rulings import api as rulings_api
from replays.rulings.views import choosing, comparing, confirming, editing

GAME = "games/<uuid:game>/"
API = f"api/v1/{GAME}"
DISPUTE = f"{GAME}disputes/<uuid:dispute>/"
DRAFT = f"{GAME}disputes/ruling/"  # below the game's disputes, so that their tab is the current one

urlpatterns = [
    path(GAME, replay.replay, name="game"),
    # Frames are much alike, so they shrink many times over. Neither of these answers holds a secret.
    path(f"{API}frames/", gzip_page(replay_api.Frames.as_view()), name="api-frames"),
    path(f"{API}outline/", gzip_page(replay_api.Outline.as_view()), name="api-outline"),
    path(f"{API}journey/", replay_api.KapJourney.as_view(), name="api-journey"),
    path(f"{GAME}audit/", audit.audit, name="audit"),
    path(f"{GAME}audit/lines/<int:entry>/", asides.two_lines, name="two-lines"),
    path(f"{GAME}audit/log/", receipts.log_file, name="log-file"),
    path(f"{GAME}audit/record/", audit.record_file, name="record-file"),
    path(f"{API}audit/", audit_api.Audit.as_view(), name="api-audit"),
    path(f"{API}entries/", audit_api.Entries.as_view(), name="api-entries"),
    path(f"{API}log/", audit_api.LogFile.as_view(), name="api-log"),
    path(DRAFT, choosing.new_ruling, name="new-ruling"),
    path(f"{DRAFT}move/", editing.move, name="ruling-move"),
    path(f"{DRAFT}which-kap/", choosing.which_kap, name="ruling-which-kap"),
    path(f"{DRAFT}kap/", editing.kap, name="ruling-kap"),
    path(f"{DRAFT}set-up/", editing.setup, name="ruling-setup"),
    path(f"{DRAFT}edit/", editing.press, name="ruling-edit"),
    path(f"{DRAFT}preview/", confirming.review, name="ruling-preview"),
    path(f"{DRAFT}award/", confirming.award, name="ruling-award"),
    path(f"{DRAFT}stand/", confirming.stand, name="ruling-stand"),
    path(f"{GAME}disputes/compare/", comparing.compare, name="compare"),
    path(f"{API}rulings/", rulings_api.Rulings.as_view(), name="api-rulings"),
    path(f"{API}rulings/preview/", rulings_api.Preview.as_view(), name="api-ruling-preview"),
    path(f"{API}steps/", rulings_api.Steps.as_view(), name="api-steps"),
    path(f"{GAME}sign-off/", receipts.sign_offs, name="sign-offs"),
    path(f"{GAME}sign-off/confirm/", receipts.confirm, name="confirm-result"),
    path(f"{GAME}sign-off/links/<int:seat>/", receipts.new_link, name="new-sign-off-link"),
    path(f"{GAME}sign-off/<int:entries>/<int:seat>/", receipts.receipt, name="receipt"),
    path(f"{GAME}sign-off/<int:entries>/<int:seat>/file/", receipts.receipt_file, name="receipt-file"),
    path("link/sign-off/<str:secret>/", receipts.by_link, name="sign-off-link"),
    path("link/sign-off/<str:secret>/receipt/<int:entries>/", receipts.link_receipt, name="sign-off-link-receipt"),
    path("link/sign-off/<str:secret>/log/", receipts.link_log, name="sign-off-link-log"),
    path(f"{API}sign-offs/", receipts_api.SignOffs.as_view(), name="api-sign-offs"),
    path(f"{API}sign-off-links/", receipts_api.SignOffLinks.as_view(), name="api-sign-off-links"),
    path("api/v1/leagues/<slug:league>/signing-keys/", receipts_api.SigningKeys.as_view(), name="api-signing-keys"),
    path("leagues/<slug:league>/disputes/", disputes.queue, name="dispute-queue"),
    path(f"{GAME}disputes/", disputes.disputes, name="disputes"),
    path(f"{GAME}disputes/new/", disputes.new_dispute, name="new-dispute"),
    path(DISPUTE, disputes.dispute, name="dispute"),
    path(f"{DISPUTE}withdraw/", disputes.withdraw, name="withdraw-dispute"),
    path(f"{DISPUTE}photos/<uuid:comment>/", disputes.photo, name="dispute-photo"),
    path("api/v1/leagues/<slug:league>/disputes/", disputes_api.Queue.as_view(), name="api-dispute-queue"),
    path(f"{API}disputes/", disputes_api.Disputes.as_view(), name="api-disputes"),
    path(f"api/v1/{DISPUTE}", disputes_api.OneDispute.as_view(), name="api-dispute"),
    path(f"api/v1/{DISPUTE}withdraw/", disputes_api.Withdrawal.as_view(), name="api-withdraw-dispute"),
    path(f"api/v1/{DISPUTE}comments/", disputes_api.Comments.as_view(), name="api-dispute-comments"),
    path(f"api/v1/{DISPUTE}photos/<uuid:comment>/", disputes_api.Photo.as_view(), name="api-dispute-photo"),
]

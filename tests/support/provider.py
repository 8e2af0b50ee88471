"""An OpenID Connect provider on loopback: oidc-provider-mock, with one registered client."""

from contextlib import ExitStack

import requests
from oidc_provider_mock import run_server_in_thread


class MockProvider(ExitStack):
    def __init__(self):
        super().__init__()
        self.server = self.enter_context(run_server_in_thread(require_nonce=True))
        self.url = f"http://localhost:{self.server.server_port}"

    def environment(self, site_url, **more):
        """Registers the site, so that the provider checks its secret and its callback's address."""
        wanted = {"redirect_uris": [f"{site_url}/login/sso/callback/"]}
        client = requests.post(f"{self.url}/oauth2/clients", json=wanted, timeout=30).json()
        return {
            "WHEREFROM_OIDC_ISSUER": self.url,
            "WHEREFROM_OIDC_CLIENT_ID": client["client_id"],
            "WHEREFROM_OIDC_CLIENT_SECRET": client["client_secret"],
        } | {f"WHEREFROM_OIDC_{name.upper()}": value for name, value in more.items()}

    def knows(self, subject, **claims):
        claims = {"email": f"{subject}@example.org", "email_verified": True} | claims
        requests.put(f"{self.url}/users/{subject}", json=claims, timeout=30).raise_for_status()

    def answer(self, address, **form):
        """Fill in the provider's login page, and return where it sends the browser."""
        assert address.startswith(self.url)
        return requests.post(address, data=form, allow_redirects=False, timeout=30).headers["Location"]

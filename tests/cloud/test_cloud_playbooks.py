"""`weir cloud` against moto, a mock of Amazon's API, on loopback. No instance is ever contacted."""

import base64
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from weir.cloud.deployment import Deployment
from weir.cloud.order import read_order
from weir.errors import WeirError
from weir.paths import ROOT
from weir.remote.inventory import load_inventory

OPERATOR = "198.51.100.7"
REGIONS = ["eu-central-1", "us-east-1"]
LONG = pytest.mark.skipif(not os.getenv("WEIR_CLOUD_LONG"), reason="set WEIR_CLOUD_LONG=1")


@pytest.fixture
def ec2(tmp_path, monkeypatch):
    """A client for each region. Every other client, in any child process, goes to the mock too."""
    boto3 = pytest.importorskip("boto3")
    pytest.importorskip("ansible_collections.amazon.aws")
    for name in list(os.environ):
        if name.startswith(("AWS_", "EC2_")):
            monkeypatch.delenv(name)
    images = [
        {"ami_id": f"ami-0{owner}{day}", "owner_id": owner, "public": True}
        | {"name": f"debian-13-{architecture}-{day}", "creation_date": f"2026-01-{day}T00:00:00Z"}
        for owner, days in (("136693071363", (10, 20)), ("999999999999", (28,)))
        for day in days
        for architecture in ["arm64" if os.uname().machine == "aarch64" else "amd64"]
    ]
    (tmp_path / "images.json").write_text(json.dumps(images))
    for name, value in {
        "MOTO_AMIS_PATH": tmp_path / "images.json",
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "PYTHONPATH": f"{ROOT / 'workflow'}:{ROOT / 'analysis'}",
    }.items():
        monkeypatch.setenv(name, str(value))
    server = pytest.importorskip("moto.server").ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    # Ansible's modules read the first, and boto3 itself the second.
    monkeypatch.setenv("AWS_URL", endpoint)
    monkeypatch.setenv("AWS_ENDPOINT_URL", endpoint)
    yield {region: boto3.client("ec2", region, endpoint_url=endpoint) for region in REGIONS}
    server.stop()


@pytest.fixture
def file(tmp_path):
    file = tmp_path / "my {{ hosts }}.yaml"
    file.write_text(yaml.safe_dump({"regions": REGIONS, "ssh_from": OPERATOR, "minutes": 30}))
    return file


def cloud(*arguments, answer=""):
    command = [sys.executable, "-m", "weir", "cloud", *map(str, arguments)]
    return subprocess.run(command, input=answer, capture_output=True, text=True, timeout=300)


def succeed(*arguments):
    done = cloud(*arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    print(done.stdout, done.stderr)
    return done.stdout + done.stderr


def running(client, deployment="*"):
    wanted = {"instance-state-name": "running", "tag:weir-deployment": deployment}
    filters = [{"Name": name, "Values": [value]} for name, value in wanted.items()]
    found = client.describe_instances(Filters=filters)["Reservations"]
    return [instance for reservation in found for instance in reservation["Instances"]]


def groups(client, name):
    found = client.describe_security_groups()["SecurityGroups"]
    return [group for group in found if group["GroupName"] == name]


def openings(client, name):
    (group,) = groups(client, name)
    return {
        (rule["IpProtocol"], rule["FromPort"], rule["ToPort"], source["CidrIp"])
        for rule in group["IpPermissions"]
        for source in rule["IpRanges"]
    }


def attribute(client, instance, name):
    answer = client.describe_instance_attribute(InstanceId=instance["InstanceId"], Attribute=name)
    return answer[name[0].upper() + name[1:]]["Value"]


def test_hosts_are_closed_to_strangers_end_themselves_and_alone_are_destroyed(ec2, file):
    home = ec2[REGIONS[0]]
    tags = [{"ResourceType": "instance", "Tags": [{"Key": "weir-deployment", "Value": "other"}]}]
    home.run_instances(
        ImageId="ami-013669307136310", MinCount=1, MaxCount=1, TagSpecifications=tags
    )
    home.create_security_group(GroupName="weir-other", Description="another deployment")

    printed = succeed("create", file, "--yes")
    deployment = Deployment.beside(file)
    record, folder = deployment.read(), deployment.folder
    name = f"weir-{record['id']}"
    hosts = load_inventory(Path(shutil.copy(deployment.inventory, file.parent))).hosts
    addresses = [host.endpoint.address for host in hosts]
    assert {"-ladmin", "-ioperator.key"} <= set(hosts[0].ssh)
    for party, client in enumerate(ec2.values()):
        (instance,) = running(client, record["id"])
        assert instance["PublicIpAddress"] == addresses[party]
        assert instance["ImageId"] == "ami-013669307136320"
        assert [group["GroupName"] for group in instance["SecurityGroups"]] == [name]
        assert openings(client, name) == {
            ("tcp", 22, 22, f"{OPERATOR}/32"),
            *(("tcp", 7000, 7000, f"{address}/32") for address in addresses),
        }
        assert attribute(client, instance, "instanceInitiatedShutdownBehavior") == "terminate"
        boot = yaml.safe_load(base64.b64decode(attribute(client, instance, "userData")))
        assert f"OnCalendar={record['ends']}\n" in boot["write_files"][0]["content"]
        assert boot["ssh_authorized_keys"] == [(folder / "operator.key.pub").read_text().strip()]
        key = boot["ssh_keys"]
        assert key["ed25519_private"] == (folder / f"party-{party}.key").read_text()
        assert key["ed25519_private"].splitlines()[2] not in printed
        known = (folder / "known_hosts").read_text().splitlines()
        assert known[party] == f"{addresses[party]} {key['ed25519_public']}"

    file.unlink()
    assert "1 instance(s) and 1 security group(s) removed from us-east" in succeed("destroy", file)
    for client in ec2.values():
        assert not running(client, record["id"]) and not groups(client, name)
    assert running(home, "other") and groups(home, "weir-other")
    assert not list(folder.glob("*.key"))


@LONG
def test_creating_again_changes_nothing_and_replaces_a_lost_host(ec2, file):
    places = ["us-east-1", "eu-central-1", "us-east-1b"]
    file.write_text(yaml.safe_dump({"regions": places, "ssh_from": OPERATOR}))
    succeed("create", file, "--yes")
    assert "changed: " not in succeed("create", file, "--yes")

    identity, client = Deployment.beside(file).read()["id"], ec2["us-east-1"]
    _, lost = sorted(running(client, identity), key=lambda instance: instance["PublicIpAddress"])
    client.terminate_instances(InstanceIds=[lost["InstanceId"]])
    succeed("create", file, "--yes")
    alive = [instance for client in ec2.values() for instance in running(client, identity)]
    assert len(alive) == 3
    for client in ec2.values():
        assert {rule[3] for rule in openings(client, f"weir-{identity}")} == {
            f"{address}/32" for address in (OPERATOR, *(i["PublicIpAddress"] for i in alive))
        }


@LONG
def test_a_failed_creation_names_its_cause_and_can_be_destroyed(ec2, file, monkeypatch):
    monkeypatch.setattr("moto.settings.EC2_ENABLE_INSTANCE_TYPE_VALIDATION", True)
    file.write_text(f"{file.read_text()}instance_type: c0.none\n")
    failed = cloud("create", file, "--yes")
    assert failed.returncode == 2
    assert "The instance type 'c0.none' does not exist" in failed.stdout
    assert "PRIVATE KEY" not in failed.stdout + failed.stderr
    client, name = ec2["us-east-1"], f"weir-{Deployment.beside(file).read()['id']}"
    assert groups(client, name)
    succeed("destroy", file)
    assert not groups(client, name)


def test_the_plan_is_shown_and_nothing_is_made_without_consent(ec2, file):
    refused = cloud("create", file)
    assert refused.returncode == 1
    assert "party-1  us-east-1" in refused.stdout
    assert f"TCP port 22 to {OPERATOR}/32" in refused.stdout
    assert not Deployment.beside(file).folder.exists()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"ssh_from": "0.0.0.0/0"}, "wider than /24"),
        ({"ssh_from": "192.168.1.5"}, "is private"),
        ({"ssh_from": "my laptop"}, "no IPv4 address"),
        ({"regions": ["Frankfurt", "us-east-1"]}, "is no region"),
        ({"regions": "us-east-1"}, "2 to 50 parties"),
        ({"minutes": 0}, "outside the limits"),
        ({"instance_type": "{{ 1 }}"}, "no instance type"),
        ({"minute": 30}, "did you mean 'minutes'"),
    ],
)
def test_a_mistake_is_named(file, change, cause):
    file.write_text(yaml.safe_dump(yaml.safe_load(file.read_text()) | change))
    with pytest.raises(WeirError, match=cause):
        read_order(file)


def test_a_live_deployment_keeps_its_time_limit_and_a_later_one_its_regions(file):
    deployment = Deployment.beside(file)
    first = deployment.planned(read_order(file)) | {"ends": "2999-01-01 00:00:00 UTC"}
    deployment.folder.mkdir()
    deployment.file.write_text(json.dumps(first))
    assert deployment.planned(read_order(file)) == first

    file.write_text(yaml.safe_dump({"regions": ["sa-east-1"] * 2, "ssh_from": OPERATOR}))
    with pytest.raises(WeirError, match="cannot change their regions, minutes"):
        deployment.planned(read_order(file))
    deployment.end()
    assert deployment.planned(read_order(file))["regions_ever"] == sorted([*REGIONS, "sa-east-1"])

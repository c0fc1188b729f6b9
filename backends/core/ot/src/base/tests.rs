use super::*;

#[test]
fn a_receiver_cannot_fix_the_logarithms_of_both_points() {
    let (roles, prg) = (
        Roles {
            sender: 0,
            receiver: 1,
            active: true,
        },
        &mut Prg::from_seed(&[1; 32]),
    );
    let (sender, secret) = (Sender::new(roles, prg), secret_scalar(prg));
    let known = RistrettoPoint::mul_base(&secret);
    let shared = (known * *sender.secret * Scalar::from(2_u8)).compress();
    // The first point is honest. The second cancels the hash that it had before the first moved.
    let second = (known - roles.hash_to_point(0, 1, &[0; 32])).compress().0;
    let first = (known - roles.hash_to_point(0, 0, &second)).compress().0;
    let sent = sender
        .finish(&[first, second].concat().repeat(128))
        .unwrap();
    let guessed = [0, 1].map(|side| sent.keys[0][side] == key(&sent.name, 0, side as u8, &shared));
    assert_eq!(guessed, [true, false]);
}

#[test]
fn a_passive_receiver_lacks_the_other_keys() {
    let (roles, prg) = (
        Roles {
            sender: 0,
            receiver: 1,
            active: false,
        },
        &mut Prg::from_seed(&[2; 32]),
    );
    let (sender, receiver) = (Sender::new(roles, prg), Receiver::new(roles, &[0], prg));
    let shared =
        (RistrettoPoint::mul_base(&receiver.secrets[0]) * *sender.secret * Scalar::from(2_u8))
            .compress();
    let sent = sender.finish(&receiver.message).unwrap();
    let guessed = [0, 1].map(|side| sent.keys[0][side] == key(&sent.name, 0, side as u8, &shared));
    assert_eq!(guessed, [true, false]);
}

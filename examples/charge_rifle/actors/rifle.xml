<!-- With no `action`, it fires only when Charge tells it to. -->
<Actor extends="base:weapons/railgun">
  <MeshRenderComponent Color="#ffc060"/>
  <Pickup title="Charge rifle" spots="weapon_railgun, weapon_lightning" share="0.5"/>
  <Weapon action="" interval="400ms" ammo_given="12" zoom="0.2"
    widget="charge_rifle" flash="base:effects/rocket_launcher_flash" kill_message="{attacker} picked off {victim}"/>
  <Hitscan damage="30" victims="1" beam="beam" impact="base:effects/bullet_impact"/>
  <Charge time="1.2s" power="4"/>
  <Magazine size="4" reload_time="1.5s" reload_sound="sound/weapons/change.wav"/>
</Actor>

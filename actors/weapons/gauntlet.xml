<Actor extends="weapons/weapon" classname="weapon_gauntlet">
  <MeshRenderComponent Mesh="models/weapons2/gauntlet/gauntlet.md3"/>
  <Pickup title="Gauntlet" icon="icons/iconw_gauntlet"/>
  <Weapon slot="1" interval="400ms" cost="0" ammo_given="0" loadout="true" droppable="false"
    animation="TORSO_ATTACK2" sounds="sound/weapons/melee/fstatck.wav" crosshair="dot"
    kill_message="{attacker} carved up {victim}"/>
  <Hitscan damage="50" kind="melee" reach="32" on_contact="true"/>
  <Hum idle="sound/weapons/melee/fsthum.wav" firing="sound/weapons/melee/fstrun.wav"/>
</Actor>

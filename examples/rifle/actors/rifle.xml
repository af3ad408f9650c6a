<!-- Each element below the Hitscan is one feature, which another weapon can take. Sights, Casings, Laser and
     FlashlightBeam need a `tag` of its model, Scope needs a lens, and GunClips needs clips. -->
<Actor extends="base:weapons/weapon">
  <MeshRenderComponent Mesh="models/rifle/rifle.glb">
    <Marker clip="reload" at="350ms" name="magazine_out"/>
    <Marker clip="reload" at="1165ms" name="magazine_in"/>
    <Marker clip="reload" at="1550ms" name="bolt"/>
  </MeshRenderComponent>
  <Pickup title="Rifle" icon="icons/rifle"/>
  <Weapon slot="9" interval="100ms" ammo_given="60" loadout="true" loadout_ammo="120"
    zoom="0.65" zoom_action="alt_fire" flash="flash" kill_message="{attacker} shot {victim}"/>
  <Hitscan damage="18" spread="30" impact="base:effects/bullet_impact" debris="true"/>

  <Magazine size="30" reload_time="2s"/>
  <Recoil recovery="300ms">
    <Kick up="0.5"/> <Kick up="0.7" left="0.1"/> <Kick up="0.8" left="-0.2"/> <Kick up="0.6" left="-0.4"/>
    <Kick up="0.3" left="0.5"/> <Kick up="0.2" left="0.6"/> <Kick up="0.2" left="-0.6"/>
  </Recoil>
  <Headshots factor="3"/>
  <Penetration>
    <Material surface="glass" depth="16" power="0.9"/>
    <Material surface="wood" depth="48" power="0.6"/>
    <Material surface="metal" depth="6" power="0.4"/>
  </Penetration>
  <Report sound="sound/rifle/shot.wav" variation="0.07" range="4000"/>

  <Sights hip="4.5 0.3 0" distance="7.5" time="160ms"/>
  <Scope fov="8"/>
  <Flashlight/>
  <FlashlightBeam cone="50"/>
  <Punch degrees="1.1" push="0.6"/>
  <GunClips fire="fire" reload="reload"/>
  <MarkerSounds>
    <Sound marker="magazine_out" sound="sound/rifle/magazine_out.wav"/>
    <Sound marker="magazine_in" sound="sound/rifle/magazine_in.wav"/>
    <Sound marker="bolt" sound="sound/rifle/bolt.wav"/>
  </MarkerSounds>
  <Casings/>
  <Laser color="#ff2010"/>
  <DamageNumbers/>
  <BlastShake/>
</Actor>

<Actor type="Player">
  <PhysicsComponent Shape="Controller">
    <RigidBodyTransform Position="0 0 4" Scale="30 30 56"/>
  </PhysicsComponent>
  <HitRegionsComponent>
    <Region name="head" shape="sphere" at="0 0 25" radius="7.5"/>
    <Region name="torso" at="0 0 8" size="18 24 18"/>
    <Region name="legs" at="0 0 -12.5" size="16 20 23"/>
  </HitRegionsComponent>
  <MovementComponent/>
  <MeshRenderComponent Mesh="models/players/sarge/lower.md3" Shadow="true"/>

  <Health initial="125" maximum="100" decay="1" keep_body="true" wound_effect="effects/blood"/>
  <Armor/>
  <Exposure/>
  <Inventory/>
  <Pocket/>
  <Reach/>
  <Player/>
  <Chat/>
  <Voice land="sound/player/land1.wav" gurgle="sound/player/gurp1.wav" dive="sound/player/watr_un.wav"
    splash_in="sound/player/watr_in.wav" splash_out="sound/player/watr_out.wav">
    <steps>
      sound/player/footsteps/step1.wav, sound/player/footsteps/step2.wav,
      sound/player/footsteps/step3.wav, sound/player/footsteps/step4.wav
    </steps>
    <metal_steps>
      sound/player/footsteps/clank1.wav, sound/player/footsteps/clank2.wav,
      sound/player/footsteps/clank3.wav, sound/player/footsteps/clank4.wav
    </metal_steps>
    <wet_steps>
      sound/player/footsteps/splash1.wav, sound/player/footsteps/splash2.wav,
      sound/player/footsteps/splash3.wav, sound/player/footsteps/splash4.wav
    </wet_steps>
  </Voice>

  <!-- How it looks and feels, from scripts/view/. -->
  <Gait twist="50" turn_rate="360" lean="0.75"/>
  <StepSmoothing time="60ms"/>
  <LandingDip strength="0.35"/>
  <Bob stride="210" height="0.5" roll="0.15" weapon_offset="0 0.25 0.2" weapon_angles="0 0.7 0.8"/>
  <DamageKick degrees="0.08" most="5"/>
  <Zoom time="50ms"/>
  <ChaseCamera offset="-96 0 18"/>
  <DeathCamera roll="30"/>
  <Hands grip="6.2 -5.8 -7.8" recoil_offset="-3.4 0 0.8" lowered_offset="0 0 -6"/>
  <Sway lag="0.1" most="2.5"/>
  <Acoustics reverb="0.3" under_water="700"/>
  <Bloom strength="0.8" maps="arena, keeps, range"/>
  <ColorGrade contrast="0.15" vignette="0.25" maps="arena, keeps, range"/>
</Actor>
